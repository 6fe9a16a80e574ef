package isnork.sim;

/** This dive's values of the tuned fields, in the order of their space. Rewritten players read them. */
public final class HostedValues {
    public static double[] numbers;
    public static String[] texts;

    private HostedValues() {}

    static void set(String[] names, HostedJson values) {
        numbers = new double[names.length];
        texts = new String[names.length];
        for (int i = 0; i < names.length; i++) {
            texts[i] = String.valueOf(values.fields().get(names[i])).intern();
            try {
                numbers[i] = Double.parseDouble(texts[i]);
            } catch (NumberFormatException e) {
                numbers[i] = texts[i].equals("true") ? 1 : 0;
            }
        }
    }
}
