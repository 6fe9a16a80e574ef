package isnork.sim;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An object in one of isnork's own lines, which are valid and have no spaces between tokens. */
record HostedJson(Map<Object, Object> fields) {
    static HostedJson parse(String line) {
        return (HostedJson) new Reader(line).next();
    }

    String text(String name) {
        return (String) fields.get(name);
    }

    boolean flag(String name) {
        return (Boolean) fields.get(name);
    }

    double number(String name) {
        return (Double) fields.get(name);
    }

    /** Rounded down, and at most the largest int. */
    int whole(String name) {
        return (int) number(name);
    }

    @SuppressWarnings("unchecked")
    <T> List<T> list(String name) {
        return (List<T>) fields.get(name);
    }

    private static final class Reader {
        private final String line;
        private int at;

        Reader(String line) {
            this.line = line;
        }

        Object next() {
            int start = at++;
            switch (line.charAt(start)) {
                case '[':
                    return itemsUpTo(']');
                case '{':
                    var fields = new HashMap<Object, Object>();
                    for (var items = itemsUpTo('}').iterator(); items.hasNext(); ) {
                        fields.put(items.next(), items.next());
                    }
                    return new HostedJson(fields);
                case '"':
                    return string();
                default:
                    while (",]}".indexOf(line.charAt(at)) < 0) {
                        at++;
                    }
                    String word = line.substring(start, at);
                    return word.equals("null") ? null : word.endsWith("e") ? word.equals("true") : (Object) Double.valueOf(word);
            }
        }

        private List<Object> itemsUpTo(char end) {
            var items = new ArrayList<Object>();
            while (line.charAt(at) != end) {
                at += items.isEmpty() ? 0 : 1;
                items.add(next());
            }
            at++;
            return items;
        }

        private String string() {
            var text = new StringBuilder();
            for (; line.charAt(at) != '"'; at++) {
                if (line.startsWith("\\u", at)) {
                    text.append((char) Integer.parseInt(line, at + 2, at + 6, 16));
                    at += 5;
                } else if (line.charAt(at) == '\\') {
                    text.append(line.substring(at, ++at + 1).translateEscapes());
                } else {
                    text.append(line.charAt(at));
                }
            }
            at++;
            return text.toString();
        }
    }
}
