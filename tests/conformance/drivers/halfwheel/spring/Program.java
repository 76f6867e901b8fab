package halfwheel.spring;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import halfwheel.beans.FaultPoints;
import halfwheel.common.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** A scenario's Java, compiled by javac. */
final class Program {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    /** Shared, so that the jars are read once. */
    private static final StandardJavaFileManager FILES = JAVAC.getStandardFileManager(null, null, null);

    final Path folder;
    private final List<Source> sources = new ArrayList<>();
    /** The step of each commit, by its method, or by the file and line of its template's call. */
    private final Map<String, String> commits = new HashMap<>();

    Program(int index, Table scenario) throws IOException {
        folder = Files.createDirectories(Path.of("code-" + index).toAbsolutePath());
        Source code = new Source(Source.CODE, scenario.text("code", ""));
        sources.add(code);
        sources.addAll(BuiltIn.chosenBy(scenario, code));
        List<Path> files = new ArrayList<>();
        for (Source source : sources) {
            files.add(Files.writeString(folder.resolve(source.name() + ".java"), source.completed()));
        }
        synchronized (FILES) {
            compile(files);
        }
    }

    List<String> all(Function<Source, ? extends Collection<String>> names) {
        return sources.stream().flatMap(source -> names.apply(source).stream()).distinct().toList();
    }

    /** The step of a call that a service has told of. A commit is on its closing brace, which no stack trace shows. */
    String stepOf(Table call) {
        String transaction = call.text("commit_of");
        if (transaction == null) {
            return source(call.text("file")).stepAt(call.number("line", 0));
        }
        return commits.get(transaction.isEmpty() ? call.text("file") + ":" + call.text("line") : transaction);
    }

    private Source source(String file) {
        return sources.stream().filter(source -> file.equals(source.name() + ".java")).findFirst().orElseThrow();
    }

    private void compile(List<Path> files) throws IOException {
        DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
        List<String> options = List.of("-proc:none", "-d", folder.toString());
        JavacTask task = (JavacTask) JAVAC.getTask(null, FILES, problems, options, null, FILES.getJavaFileObjectsFromPaths(files));
        for (CompilationUnitTree unit : task.parse()) {
            new ClosingBraces(Trees.instance(task), unit).scan(unit, "");
        }
        task.generate();
        if (problems.getDiagnostics().stream().anyMatch(problem -> problem.getKind() == Diagnostic.Kind.ERROR)) {
            throw new IllegalStateException("javac refuses the code: " + problems.getDiagnostics());
        }
    }

    /** Notes where each method ends, and each call, since a template's commit is where its call ends. */
    private final class ClosingBraces extends TreeScanner<Void, String> {
        private final Trees trees;
        private final CompilationUnitTree unit;
        private final String file;

        ClosingBraces(Trees trees, CompilationUnitTree unit) {
            this.trees = trees;
            this.unit = unit;
            file = Path.of(unit.getSourceFile().getName()).getFileName().toString();
        }

        @Override
        public Void visitClass(ClassTree type, String outer) {
            return super.visitClass(type, FaultPoints.PACKAGE + "." + type.getSimpleName());
        }

        @Override
        public Void visitMethod(MethodTree method, String type) {
            commits.put(type + "." + method.getName(), source(file).stepAt(lastLine(method)));
            return super.visitMethod(method, type);
        }

        @Override
        public Void visitMethodInvocation(MethodInvocationTree call, String type) {
            commits.putIfAbsent(file + ":" + lastLine(call.getMethodSelect()), source(file).stepAt(lastLine(call)));
            return super.visitMethodInvocation(call, type);
        }

        private int lastLine(Tree tree) {
            return (int) unit.getLineMap().getLineNumber(trees.getSourcePositions().getEndPosition(unit, tree) - 1);
        }
    }
}
