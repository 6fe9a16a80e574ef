package isnork.sim;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeMirror;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** A player's source files after javac has parsed them and resolved their names and types. */
final class HostedSources {
    /** A line of a source file. Files are numbered from 0, in the order in which they were given. */
    record Place(int file, long line) {}

    /** The first line of one of javac's error messages, and the place that it refers to. */
    record CompileError(String message, Place place) {}

    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    private static final JavaFileManager FILES = new DiscardingFileManager();

    private final List<String> options;
    private final List<SourceFile> files;
    private final DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    private final JavacTask task;
    private final Trees trees;
    private final List<CompilationUnitTree> units = new ArrayList<>();

    private HostedSources(List<String> options, List<SourceFile> files) throws IOException {
        this.options = options;
        this.files = files;
        task = (JavacTask) COMPILER.getTask(null, FILES, diagnostics, options, null, files);
        trees = Trees.instance(task);
        for (CompilationUnitTree unit : task.parse()) {
            units.add(unit);
        }
        task.analyze();
    }

    /** Reads and analyses the files at `paths`, with javac's `options`. */
    static HostedSources read(List<String> options, List<String> paths) throws IOException {
        var files = new ArrayList<SourceFile>();
        for (String name : paths) {
            Path path = Path.of(name);
            files.add(new SourceFile(path.toUri(), Files.readString(path)));
        }
        return new HostedSources(options, files);
    }

    /** Analyses another version of the same files, given the new text of each file. */
    HostedSources withTexts(List<String> texts) throws IOException {
        var changed = new ArrayList<SourceFile>();
        for (int i = 0; i < files.size(); i++) {
            changed.add(new SourceFile(files.get(i).toUri(), texts.get(i)));
        }
        return new HostedSources(options, changed);
    }

    /** Returns the root of each file's syntax tree. */
    List<TreePath> roots() {
        return units.stream().map(TreePath::new).toList();
    }

    /** Returns every node of every file, apart from the imports. */
    List<TreePath> nodes() {
        return roots().stream().flatMap(root -> subtree(root).stream()).toList();
    }

    /** Returns `root` and all the nodes below it, with parents before their children. */
    static List<TreePath> subtree(TreePath root) {
        var nodes = new ArrayList<>(List.of(root));
        for (TreePath child : children(root)) {
            nodes.addAll(subtree(child));
        }
        return nodes;
    }

    /** Returns the nodes directly below `parent`, apart from imports. */
    static List<TreePath> children(TreePath parent) {
        var children = new ArrayList<TreePath>();
        var collector = new TreeScanner<Void, Void>() {
            @Override
            public Void scan(Tree child, Void unused) {
                if (child != null && !(child instanceof ImportTree)) {
                    children.add(new TreePath(parent, child));
                }
                return null;
            }
        };
        parent.getLeaf().accept(collector, null);
        return children;
    }

    /** Returns the variable, method or class that a node declares or refers to, or null. */
    Element element(TreePath node) {
        return trees.getElement(node);
    }

    TypeMirror type(TreePath node) {
        return trees.getTypeMirror(node);
    }

    /** Returns Java source for a constant value, such as `"a\n"` or `3L`. */
    String literal(Object value) {
        return task.getElements().getConstantExpression(value);
    }

    /** Returns the offset of a node's first character in its file. */
    int start(TreePath node) {
        return (int) trees.getSourcePositions().getStartPosition(node.getCompilationUnit(), node.getLeaf());
    }

    /** Returns the offset just after a node, or -1 for a node that javac has added. */
    int end(TreePath node) {
        return (int) trees.getSourcePositions().getEndPosition(node.getCompilationUnit(), node.getLeaf());
    }

    /** Returns the whole text of the file that contains a node. */
    String fileText(TreePath node) {
        return files.get(units.indexOf(node.getCompilationUnit())).text;
    }

    Place place(TreePath node) {
        CompilationUnitTree unit = node.getCompilationUnit();
        return new Place(units.indexOf(unit), unit.getLineMap().getLineNumber(start(node)));
    }

    /**
     * Finishes compiling, without writing class files, and returns the first error. The syntax trees
     * cannot be used afterwards.
     */
    Optional<CompileError> compile() {
        try {
            task.generate();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return firstError();
    }

    /** Returns the first error that javac has reported so far. */
    Optional<CompileError> firstError() {
        for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                String message = diagnostic.getMessage(Locale.ROOT).lines().findFirst().orElse("");
                var place = new Place(files.indexOf(diagnostic.getSource()), diagnostic.getLineNumber());
                return Optional.of(new CompileError(message, place));
            }
        }
        return Optional.empty();
    }

    /** A source file that is held in memory. */
    private static final class SourceFile extends SimpleJavaFileObject {
        final String text;

        SourceFile(URI uri, String text) {
            super(uri, Kind.SOURCE);
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }
    }

    /** Reads files as usual, and throws away the class files that javac writes. */
    private static final class DiscardingFileManager extends ForwardingJavaFileManager<JavaFileManager> {
        DiscardingFileManager() {
            super(COMPILER.getStandardFileManager(null, null, StandardCharsets.UTF_8));
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("discarded:/output.class"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return OutputStream.nullOutputStream();
                }
            };
        }
    }
}
