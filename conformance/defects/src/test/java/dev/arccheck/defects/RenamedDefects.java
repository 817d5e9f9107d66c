package dev.arccheck.defects;

import dev.arccheck.kit.internal.execute.Resources;
import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Loads each defect in a package of its own. Lincheck remembers a class by its name alone, and would run the first defect for all. */
final class RenamedDefects {
    private static final String REFERENCE = ReferenceProvider.class.getPackageName();

    private RenamedDefects() {}

    /** Its classes are written beside this one, since Lincheck looks for them on the class path. */
    static RuntimeProvider provider(Defect defect) throws IOException, ReflectiveOperationException {
        Path folder = Resources.origin(RenamedDefects.class);
        String renamed = "planted." + defect.name().replace('-', '_');
        Remapper remapper = new Remapper(Opcodes.ASM9) {
            @Override
            public String map(String name) {
                return name.replace(REFERENCE.replace('.', '/'), renamed.replace('.', '/'));
            }
        };
        try (JarFile jar = new JarFile(defect.jar().toFile())) {
            for (JarEntry entry :
                    jar.stream().filter(one -> one.getName().endsWith(".class")).toList()) {
                ClassWriter writer = new ClassWriter(0);
                new ClassReader(jar.getInputStream(entry)).accept(new ClassRemapper(writer, remapper), 0);
                Path file = folder.resolve(remapper.map(entry.getName()));
                Files.createDirectories(file.getParent());
                Files.write(file, writer.toByteArray());
            }
        }
        return Class.forName(renamed + "." + ReferenceProvider.class.getSimpleName())
                .asSubclass(RuntimeProvider.class)
                .getConstructor()
                .newInstance()
                .as(defect.profile());
    }
}
