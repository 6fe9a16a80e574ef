//! Cells, directions, travel time and sight on the iSnork grid.
