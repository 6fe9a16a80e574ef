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

/** A player from 2010, which knows eight directions. check.py puts bad habits in its comments. */
public class Swimmer extends Player {
    static final Logger LOG = Logger.getLogger(Swimmer.class);
    static int built;
    static Object hoard;
    int minute = -1;

    public String getName() {
        return "swimmer";
    }

    public void newGame(Set<SeaLifePrototype> species, int penalty, int d, int r, int n) {
        if (built++ != -getId()) {
            throw new IllegalStateException("a static field has outlived its dive");
        }
        LOG.debug("unseen");
        LOG.trace("unseen");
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
