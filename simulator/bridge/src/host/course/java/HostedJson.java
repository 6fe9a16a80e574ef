package isnork.sim;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A JSON object from one of isnork's messages.
 *
 * <p>A field's value is a HostedJson, a List, a String, a Double, a Boolean or null.
 */
record HostedJson(Map<String, Object> fields) {
    /** Parses a line from isnork. Those lines are always valid, and have no spaces between tokens. */
    static HostedJson parse(String line) {
        return (HostedJson) new Parser(line).readValue();
    }

    /** Returns a string field, or null if the field is missing. */
    String text(String name) {
        return (String) fields.get(name);
    }

    boolean bool(String name) {
        return (Boolean) fields.get(name);
    }

    double number(String name) {
        return (Double) fields.get(name);
    }

    /** Returns a number field without its fraction. A number that is too large becomes the largest int. */
    int integer(String name) {
        return (int) number(name);
    }

    HostedJson object(String name) {
        return (HostedJson) fields.get(name);
    }

    @SuppressWarnings("unchecked")
    <T> List<T> list(String name) {
        return (List<T>) fields.get(name);
    }

    private static final class Parser {
        private final String line;
        /** The position of the next character to read. */
        private int position;

        Parser(String line) {
            this.line = line;
        }

        Object readValue() {
            if (skip('{')) {
                return readRestOfObject();
            }
            if (skip('[')) {
                return readRestOfList();
            }
            if (skip('"')) {
                return readRestOfString();
            }
            return readWord();
        }

        /** Skips `expected` if it comes next, and returns whether it did. */
        private boolean skip(char expected) {
            if (line.charAt(position) != expected) {
                return false;
            }
            position++;
            return true;
        }

        private HostedJson readRestOfObject() {
            var fields = new HashMap<String, Object>();
            while (!skip('}')) {
                String name = (String) readValue();
                skip(':');
                fields.put(name, readValue());
                skip(',');
            }
            return new HostedJson(fields);
        }

        private List<Object> readRestOfList() {
            var items = new ArrayList<Object>();
            while (!skip(']')) {
                items.add(readValue());
                skip(',');
            }
            return items;
        }

        private String readRestOfString() {
            var text = new StringBuilder();
            while (!skip('"')) {
                if (line.startsWith("\\u", position)) {
                    text.append((char) Integer.parseInt(line, position + 2, position + 6, 16));
                    position += 6;
                } else if (line.charAt(position) == '\\') {
                    // The other escapes that isnork writes mean the same in Java as in JSON.
                    text.append(line.substring(position, position + 2).translateEscapes());
                    position += 2;
                } else {
                    text.append(line.charAt(position));
                    position++;
                }
            }
            return text.toString();
        }

        /** Reads a number, true, false or null. */
        private Object readWord() {
            int start = position;
            while (",]}".indexOf(line.charAt(position)) < 0) {
                position++;
            }
            String word = line.substring(start, position);
            return switch (word) {
                case "null" -> null;
                case "true", "false" -> Boolean.valueOf(word);
                default -> Double.valueOf(word);
            };
        }
    }
}
