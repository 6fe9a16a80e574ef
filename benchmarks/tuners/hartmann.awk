# The Hartmann function of six variables, negated so that its top is 3.32237, plus normal noise.
#
#   awk -f hartmann.awk -- --seed K --x1 X ... --x6 X [--noise DEVIATION]
#
# The noise follows from all the arguments, so two points on one seed share none of it.
BEGIN {
  split("1 1.2 3 3.2", height)
  split("10 3 17 3.5 1.7 8  0.05 10 17 0.1 8 14  3 3.5 1.7 10 17 8  17 8 0.05 10 0.1 14", steepness)
  split("1312 1696 5569 124 8283 5886  2329 4135 8307 3736 1004 9991 " \
        "2348 1451 3522 2883 3047 6650  4047 8828 8732 5743 1091 381", centre)
  given["--noise"] = 0.5
  for (i = 1; i < ARGC; i += 2) given[ARGV[i]] = ARGV[i + 1]

  for (i = 1; i <= 4; i++) {
    distance = 0
    for (j = 1; j <= 6; j++)
      distance += steepness[6 * i - 6 + j] * (given["--x" j] - centre[6 * i - 6 + j] / 10000) ^ 2
    value += height[i] * exp(-distance)
  }

  draw(given["--seed"])
  for (j = 1; j <= 6; j++) draw(int(given["--x" j] * 1e7))
  radius = sqrt(-2 * log(draw(1)))
  printf "%.9f\n", value + given["--noise"] * radius * cos(6.283185307 * draw(2))
}

# Stirs a whole number into the state, and returns a uniform draw. The prime is under 2^26, so
# that every product is exact.
function draw(number,    prime, round) {
  prime = 67108859
  for (round = 1; round <= 3; round++) {
    state = (state + number % prime + 12345677 * round) % prime
    state = (state * state % prime) * state % prime
  }
  return (state + 0.5) / prime
}
