package dev.arccheck.defects;

import dev.arccheck.reference.ReferenceProvider;
import dev.arccheck.spec.runtime.RuntimeProvider;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;

/** Loads a defect into this JVM, ahead of the reference. A worker for each would cost seconds apiece. */
public final class DefectLoader extends URLClassLoader {
    private final Defect defect;

    public DefectLoader(Defect defect) throws IOException {
        super(new URL[] {defect.jar().toUri().toURL()}, DefectLoader.class.getClassLoader());
        this.defect = defect;
    }

    public RuntimeProvider provider() throws ReflectiveOperationException {
        return loadClass(ReferenceProvider.class.getName())
                .asSubclass(RuntimeProvider.class)
                .getConstructor()
                .newInstance()
                .as(defect.profile());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(ReferenceProvider.class.getPackageName() + ".")) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
    }
}
