package isnork.sim;

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.function.BiConsumer;
import javax.lang.model.element.*;
import javax.tools.ToolProvider;

/**
 * Lists a player's fields that have a literal value, and writes copies of its sources in which the
 * tuned ones come from HostedValues. Its arguments are their names, and then javac's.
 *
 * <p>javac copies a constant into its uses, which therefore depend on no order of initialisation. To
 * keep that, the uses are rewritten too, as are those of constants that are computed from them.
 */
final class HostedFields {
    private static final Set<String> KINDS = Set.of("byte", "short", "int", "long", "float", "double", "boolean", "string");

    private final JavacTask task;
    private final Trees trees;
    private final List<String> tuned;
    private final Map<Element, TreePath> initialisers = new LinkedHashMap<>();
    private final Map<Element, String> roles = new HashMap<>();

    private HostedFields(JavacTask task, List<String> tuned) {
        this.task = task;
        this.tuned = tuned;
        trees = Trees.instance(task);
    }

    public static void main(String[] arguments) throws IOException {
        var words = List.of(arguments).subList(Arrays.asList(arguments).indexOf("-d"), arguments.length);
        var sources = words.stream().filter(word -> word.endsWith(".java")).toList();
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var options = words.subList(0, words.size() - sources.size());
        var task = (JavacTask) compiler.getTask(null, files, null, options, null, files.getJavaFileObjectsFromStrings(sources));
        var units = new ArrayList<CompilationUnitTree>();
        task.parse().forEach(units::add);
        task.analyze();
        var fields = new HostedFields(task, List.of(arguments[0].split(",")));
        units.forEach(unit -> fields.visit(new TreePath(unit), fields::note));
        Files.writeString(Path.of(words.get(1), "fields"), fields.list(units));
        for (int i = 0; i < units.size(); i++) {
            Files.writeString(Path.of(words.get(1), "" + i), fields.rewrite(new TreePath(units.get(i)), false));
        }
    }

    /** Visits each declaration and use of a field. */
    private void visit(TreePath root, BiConsumer<TreePath, VariableElement> visitor) {
        Tree tree = root.getLeaf();
        if ((tree instanceof VariableTree || tree instanceof IdentifierTree || tree instanceof MemberSelectTree)
                && trees.getElement(root) instanceof VariableElement field && field.getKind() == ElementKind.FIELD) {
            visitor.accept(root, field);
        }
        tree.accept(new TreeScanner<Void, Void>() {
            @Override
            public Void scan(Tree child, Void unused) {
                if (child != null && !(child instanceof ImportTree)) {
                    visit(new TreePath(root, child), visitor);
                }
                return null;
            }
        }, null);
    }

    private void note(TreePath path, VariableElement field) {
        Tree tree = path.getLeaf(), parent = path.getParentPath().getLeaf();
        if (tree instanceof VariableTree declared) {
            if (declared.getInitializer() != null) {
                initialisers.put(field, new TreePath(path, declared.getInitializer()));
            }
        } else if (parent instanceof CaseTree rule && rule.getExpressions().contains(tree) || parent.getKind().name().equals("CONSTANT_CASE_LABEL")) {
            roles.put(field, "label");
        } else if (parent instanceof AssignmentTree it && it.getVariable() == tree
                || parent instanceof CompoundAssignmentTree sum && sum.getVariable() == tree
                || parent.getKind().name().endsWith("CREMENT")) {
            roles.put(field, "assigned");
        } else {
            roles.putIfAbsent(field, "");
        }
    }

    /** A line for each field, with its file's number, line, name, type, role, literal and value. */
    private String list(List<CompilationUnitTree> units) {
        var lines = new StringBuilder();
        initialisers.forEach((field, path) -> {
            Tree tree = path.getLeaf();
            boolean isSigned = tree.getKind() == Tree.Kind.UNARY_MINUS || tree.getKind() == Tree.Kind.UNARY_PLUS;
            if ((isSigned ? ((UnaryTree) tree).getExpression() : tree) instanceof LiteralTree literal
                    && KINDS.contains(kind(field)) && literal.getValue() != null && !(literal.getValue() instanceof Character)) {
                Object value = literal.getValue() instanceof Float single && kind(field).equals("double") ? single.doubleValue() : literal.getValue();
                String signed = tree.getKind() == Tree.Kind.UNARY_MINUS ? ("-" + value).replace("--", "") : "" + value;
                String typed = source(path).substring(start(path), end(path)).replaceAll("\\s+", " ");
                var unit = path.getCompilationUnit();
                lines.append(String.join("\t", "" + units.indexOf(unit), "" + unit.getLineMap().getLineNumber(start(path)),
                    name(field), kind(field), roles.getOrDefault(field, "unused"), typed, signed.replaceAll("\\p{Cntrl}", " "))).append('\n');
            }
        });
        return lines.toString();
    }

    /** The tree's source, with what is tuned replaced. To stand elsewhere, it must name no constant at all. */
    private String rewrite(TreePath root, boolean standsElsewhere) {
        var edits = new TreeMap<TreePath, String>(Comparator.comparingInt(this::start).reversed());
        visit(root, (path, field) -> {
            if (path.getLeaf() instanceof VariableTree) {
                if (tuned.contains(name(field))) {
                    edits.put(initialisers.get(field), value(field));
                }
            } else if (field.getConstantValue() != null && end(path) >= 0 && (standsElsewhere || varies(field))) {
                edits.putIfAbsent(path, value(field));
            }
        });
        boolean isFile = root.getParentPath() == null;
        var text = new StringBuilder(isFile ? source(root) : source(root).substring(0, end(root)));
        edits.forEach((path, value) -> text.replace(start(path), end(path), value));
        return isFile ? text.toString() : text.substring(start(root));
    }

    private boolean varies(Element field) {
        var varying = new ArrayList<Element>();
        if (initialisers.containsKey(field) && ((VariableElement) field).getConstantValue() != null) {
            visit(initialisers.get(field), (path, used) -> varying.add(varies(used) ? used : null));
        }
        return tuned.contains(name(field)) || varying.stream().anyMatch(Objects::nonNull);
    }

    private String value(VariableElement field) {
        int place = tuned.indexOf(name(field));
        String kind = kind(field), number = "isnork.sim.HostedValues.numbers[" + place + "]";
        String value = !varies(field) ? task.getElements().getConstantExpression(field.getConstantValue())
            : place < 0 ? rewrite(initialisers.get(field), true)
            : kind.equals("string") ? number.replace("numbers", "texts")
            : kind.equals("boolean") ? number + " != 0" : number;
        return "((" + (kind.equals("string") ? "String" : kind) + ") (" + value + "))";
    }

    private static String kind(Element field) {
        return field.asType().toString().replace("java.lang.", "").replace("Integer", "int").toLowerCase(Locale.ROOT);
    }

    private static String name(Element field) {
        return ((TypeElement) field.getEnclosingElement()).getQualifiedName() + "." + field.getSimpleName();
    }

    private int start(TreePath path) {
        return (int) trees.getSourcePositions().getStartPosition(path.getCompilationUnit(), path.getLeaf());
    }

    private int end(TreePath path) {
        return (int) trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), path.getLeaf());
    }

    private static String source(TreePath path) {
        try {
            return path.getCompilationUnit().getSourceFile().getCharContent(true).toString();
        } catch (IOException e) {
            throw new java.io.UncheckedIOException(e);
        }
    }
}
