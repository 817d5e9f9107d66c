package dev.arccheck.natives.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class PlacesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -g  | _ZN2rc3BoxIlE6retainEl+0x4 | rc::Box<...>::retain+0x4 (box.cc:2)
            -g0 | _ZN2rc3BoxIlE6retainEl+0x4 | rc::Box<...>::retain+0x4
            -s  | _ZN2rc3BoxIlE6ret+0x4      | rc::Box<...>::retain+0x4
            """)
    void aPlaceInCxxIsDemangledEvenIfItsNameWasCutShort(String option, String name, String described)
            throws IOException {
        Path source = Files.writeString(folder.resolve("box.cc"), """
                namespace rc { template <class T> struct Box { T count; void retain(long times); }; }
                template <class T> void rc::Box<T>::retain(long times) { count += times; }
                template struct rc::Box<long>;
                """);
        String library = folder.resolve("libbox.so").toString();
        Tool compiler = Tool.run(List.of("c++", option, "-shared", "-fPIC", "-o", library, source.toString()));
        assumeTrue(compiler.status() != Tool.NOT_FOUND, "it needs a C++ compiler");
        String symbols = Tool.run(List.of("nm", "-D", library)).output();
        long start = Long.parseLong(symbols.replaceFirst("(?s).*?(\\p{XDigit}+) W _ZN2rc.*", "$1"), 16);

        Places places = new Places();
        places.add(name, "0x" + Long.toHexString(start + 4), library);

        assertThat(places.describe(name)).isEqualTo(described);
        assertThat(places.demangle("SIGSEGV, at " + name)).isEqualTo("SIGSEGV, at rc::Box<...>::retain+0x4");
        assertThat(places.frames(name).get(0).function()).startsWith("rc::Box<long>::retain");
    }
}
