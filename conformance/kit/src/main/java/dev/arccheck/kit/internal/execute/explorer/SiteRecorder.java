package dev.arccheck.kit.internal.execute.explorer;

import dev.arccheck.kit.internal.execute.Interpreter;
import dev.arccheck.kit.internal.execute.Program;
import dev.arccheck.kit.internal.execute.Progress;
import dev.arccheck.kit.internal.execute.RaceRun;
import dev.arccheck.spec.history.Event;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Tells which places in the runtime's code each call reaches, on a copy of the runtime that reports them. */
public final class SiteRecorder {
    /** Where the copy reports to. One thread runs it. */
    private static final BitSet REACHED = new BitSet();

    private final RuntimeProvider provider;
    private int sites;

    /**
     * Loads the copy.
     *
     * @throws CannotFollow if it cannot be made
     */
    public SiteRecorder(ClassLoader source, Function<ClassLoader, RuntimeProvider> opener) {
        provider = new ProbedLoader(source, this::insertProbes).open(opener);
    }

    /** What the copy calls: at the start of a method, before a call, and where a branch is not taken. */
    public static void reach(int site) {
        REACHED.set(site);
    }

    /** The sites of each top-level call, up to the first that does not return. {@code watch} is given the run, and then null. */
    public List<BitSet> sitesReached(List<Step> steps, Consumer<@Nullable Progress> watch) {
        List<BitSet> byCall = new ArrayList<>();
        int[] depth = {0};
        RaceRun run = new RaceRun(Program.bare(steps, false), provider::create, event -> {
            if (event instanceof Event.Call && depth[0]++ == 0) {
                REACHED.clear();
            } else if (event instanceof Event.Return && --depth[0] == 0) {
                byCall.add((BitSet) REACHED.clone());
            }
        });
        watch.accept(run);
        try {
            run.play(Interpreter::before, thrown -> {});
        } finally {
            watch.accept(null);
        }
        return byCall;
    }

    private byte[] insertProbes(byte[] classFile) {
        ClassReader reader = new ClassReader(classFile);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String descriptor, String signature, String[] exceptions) {
                        return new Reporting(super.visitMethod(access, name, descriptor, signature, exceptions));
                    }
                },
                0);
        return writer.toByteArray();
    }

    private final class Reporting extends MethodVisitor {
        Reporting(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            report();
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            report();
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        }

        @Override
        public void visitJumpInsn(int opcode, Label label) {
            super.visitJumpInsn(opcode, label);
            if (opcode != Opcodes.GOTO) {
                report();
            }
        }

        private void report() {
            super.visitLdcInsn(sites++);
            super.visitMethodInsn(
                    Opcodes.INVOKESTATIC, Type.getInternalName(SiteRecorder.class), "reach", "(I)V", false);
        }
    }
}
