package isnork.sim;

/** Describes one species to a player. */
public class SeaLifePrototype extends HostedObject implements Cloneable {
    String name;
    int minCount;
    int maxCount;
    /** This is 1 for a species that moves, and 0 for a species that does not. */
    int speed;
    boolean dangerous;
    int happiness;

    public String getName() {
        return name;
    }

    public void setName(String name) {
        this.name = name;
    }

    public int getMinCount() {
        return minCount;
    }

    public void setMinCount(int minCount) {
        this.minCount = minCount;
    }

    public int getMaxCount() {
        return maxCount;
    }

    public void setMaxCount(int maxCount) {
        this.maxCount = maxCount;
    }

    public int getSpeed() {
        return speed;
    }

    public void setSpeed(int speed) {
        this.speed = speed;
    }

    public boolean isDangerous() {
        return dangerous;
    }

    public void setDangerous(boolean dangerous) {
        this.dangerous = dangerous;
    }

    public int getHappiness() {
        return happiness;
    }

    public void setHappiness(int happiness) {
        this.happiness = happiness;
    }

    public double getHappinessD() {
        return happiness;
    }

    /** Returns the file name of the species' picture, which is always empty here. */
    public String getFilename() {
        return "";
    }

    @Override
    public SeaLifePrototype clone() {
        try {
            return (SeaLifePrototype) super.clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
