package isnork.old;

import com.sun.xml.internal.bind.v2.runtime.unmarshaller.XsiNilLoader.Array;
import isnork.sim.GameConfig;
import isnork.sim.GameController;
import isnork.sim.GameEngine;
import isnork.sim.GameObject.Direction;
import isnork.sim.Observation;
import isnork.sim.Player;
import isnork.sim.SeaLife;
import isnork.sim.SeaLifePrototype;
import isnork.sim.iSnorkMessage;
import java.awt.geom.Point2D;
import java.util.Set;
import org.apache.log4j.Logger;

/**
 * A simple player in the style of 2010, which knows only eight directions. check.py replaces the two
 * upper-case comments with code. The unused imports are ones that real submissions have.
 */
public class Swimmer extends Player {
    static final Logger LOG = Logger.getLogger(Swimmer.class);
    /** The number of snorkelers that have started this dive. */
    static int built;
    /** Tests store a large array here, to check that its memory is freed after the dive. */
    static Object hoard;
    int minute = -1;

    public String getName() {
        return "swimmer";
    }

    public void newGame(Set<SeaLifePrototype> species, int penalty, int d, int r, int n) {
        if (built++ != -getId()) {
            throw new IllegalStateException("a static field has outlived its dive");
        }
        LOG.debug("new game");
        LOG.trace("new game");
        // NEW GAME
    }

    public String tick(Point2D position, Set<Observation> seen, Set<iSnorkMessage> messages, Set<Observation> team) {
        minute++;
        // TICK
        return null;
    }

    public Direction getMove() {
        return minute < 40 ? Direction.allBut(null).get(random.nextInt(8)) : null;
    }
}
