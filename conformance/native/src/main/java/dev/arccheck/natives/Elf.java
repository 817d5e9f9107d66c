package dev.arccheck.natives;

import dev.arccheck.kit.internal.execute.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/** The start of an ELF file's header. The loader says only "No such file" of a library for another processor. */
record Elf(int type, int machine, int bits, ByteOrder order) {
    private static final int LENGTH = 20;
    private static final int MAGIC = 0x7f454c46;
    private static final int SHARED_OBJECT = 3;

    /** @throws SetupException unless the file is a shared library of the kind that the program can load */
    static void requireLoadable(Path library, Path program) {
        Elf found = read(library);
        Elf wanted = read(program);
        if (found.type != SHARED_OBJECT) {
            throw new SetupException(library + " is an ELF file, but not a shared library; link it with -shared");
        }
        if (!found.architecture().equals(wanted.architecture())) {
            throw new SetupException(library + " is built for " + found.architecture()
                    + ", and this machine runs code for " + wanted.architecture());
        }
    }

    private static Elf read(Path file) {
        ByteBuffer header;
        try (InputStream in = Files.newInputStream(file)) {
            header = ByteBuffer.wrap(in.readNBytes(LENGTH));
        } catch (IOException e) {
            throw new SetupException("cannot read " + file + " (" + e + ")");
        }
        if (header.limit() < LENGTH || header.getInt(0) != MAGIC) {
            throw new SetupException(file + " is not an ELF shared library. A static archive, a linker script or a"
                    + " library for macOS or Windows cannot be loaded, and a jar's name must end in .jar");
        }
        header.order(header.get(5) == 2 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        return new Elf(header.getChar(16), header.getChar(18), header.get(4) == 1 ? 32 : 64, header.order());
    }

    private String architecture() {
        String processor = switch (machine) {
            case 3 -> "x86";
            case 8 -> "MIPS";
            case 20, 21 -> "PowerPC";
            case 22 -> "IBM Z";
            case 40 -> "ARM";
            case 62 -> "x86-64";
            case 183 -> "AArch64";
            case 243 -> "RISC-V";
            default -> "ELF machine " + machine;
        };
        return processor + " (" + bits + "-bit" + (order.equals(ByteOrder.BIG_ENDIAN) ? ", big-endian)" : ")");
    }
}
