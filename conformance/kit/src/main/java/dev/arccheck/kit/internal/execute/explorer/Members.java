package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.execute.JdkClasses;
import dev.arccheck.spec.Level;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** Looks up fields and methods in class files, since a class that is being rewritten cannot load others. */
final class Members {
    /** A field or method, and the class that declares it or, for a method, the JDK class that it is inherited from. */
    record Member(String owner, int access) {
        boolean is(int flag) {
            return (access & flag) != 0;
        }
    }

    private static final String SPEC = Level.class.getPackageName().replace('.', '/') + "/";

    private final ClassLoader source;
    private final Map<String, Optional<ClassNode>> classes = new HashMap<>();

    Members(ClassLoader source) {
        this.source = source;
    }

    /** The JDK's own fields, which a runtime can reach only if they are constants, count as final. */
    Member field(String owner, String name) {
        return find(
                owner,
                type -> type.fields.stream()
                        .filter(field -> field.name.equals(name))
                        .map(field -> field.access)
                        .findFirst(),
                Opcodes.ACC_FINAL);
    }

    Member method(String owner, String name, String descriptor) {
        return find(
                owner,
                type -> type.methods.stream()
                        .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
                        .map(method -> method.access)
                        .findFirst(),
                0);
    }

    /** Whether a class that implements this interface may inherit the implementation from one of the JDK's. */
    static boolean isRuntimes(String anInterface) {
        return !JdkClasses.isJdk(anInterface) && !anInterface.startsWith(SPEC);
    }

    private Member find(String owner, Function<ClassNode, Optional<Integer>> declared, int otherwise) {
        Optional<ClassNode> type = owner.startsWith("[") || JdkClasses.isJdk(owner)
                ? Optional.empty()
                : classes.computeIfAbsent(owner, this::read);
        return type.map(node -> declared.apply(node)
                        .map(access -> new Member(owner, access))
                        .orElseGet(() -> find(node.superName, declared, otherwise)))
                .orElse(new Member(owner.startsWith("[") ? "java/lang/Object" : owner, otherwise));
    }

    private Optional<ClassNode> read(String name) {
        try (InputStream in = source.getResourceAsStream(name + ".class")) {
            if (in == null) {
                return Optional.empty();
            }
            ClassNode node = new ClassNode();
            new ClassReader(in).accept(node, ClassReader.SKIP_CODE);
            return Optional.of(node);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
