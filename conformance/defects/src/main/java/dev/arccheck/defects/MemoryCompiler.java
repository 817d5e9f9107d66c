package dev.arccheck.defects;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** javac from text to bytes. One file manager serves every run, so the class path is opened once. */
final class MemoryCompiler {
    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final JavaFileManager files = javac.getStandardFileManager(null, null, UTF_8);
    private final List<String> options;

    MemoryCompiler(List<Path> libraries) {
        String classPath = libraries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
        // Not --release, which loads the platform's signatures anew in each run.
        options = List.of("-classpath", classPath, "-source", "17", "-target", "17", "-g", "-proc:none");
    }

    /** The class files, by their names in a jar. */
    Map<String, byte[]> compile(Map<Path, String> sources) {
        Map<String, byte[]> classes = new HashMap<>();
        JavaFileManager capturing = new ForwardingJavaFileManager<>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
                return output(className.replace('.', '/') + kind.extension, classes);
            }
        };
        List<JavaFileObject> units = sources.entrySet().stream()
                .map(source -> input(source.getKey(), source.getValue()))
                .toList();
        StringWriter messages = new StringWriter();
        if (!javac.getTask(messages, capturing, null, options, null, units).call()) {
            throw new IllegalArgumentException("the patched source does not compile\n" + messages);
        }
        return classes;
    }

    private static JavaFileObject input(Path path, String text) {
        return new SimpleJavaFileObject(path.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        };
    }

    private static JavaFileObject output(String name, Map<String, byte[]> classes) {
        return new SimpleJavaFileObject(URI.create("memory:/" + name), JavaFileObject.Kind.CLASS) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        classes.put(name, toByteArray());
                    }
                };
            }
        };
    }
}
