package isnork.sim;

/**
 * An object whose identity hash code follows from the dive's seed. HostedSeeding makes it the
 * superclass of a player's classes in place of Object, so that a HashSet or HashMap of such objects
 * has the same order in every play of a dive.
 */
public class HostedObject {
    /** The hash code, or 0 until it is first asked for. */
    private transient int identityHash;

    final int identityHash() {
        if (identityHash == 0) {
            identityHash = HostedChance.nextHash();
        }
        return identityHash;
    }

    @Override
    public int hashCode() {
        return identityHash();
    }

    /** Returns a copy that will get a hash code of its own. */
    @Override
    protected Object clone() throws CloneNotSupportedException {
        var copy = (HostedObject) super.clone();
        copy.identityHash = 0;
        return copy;
    }
}
