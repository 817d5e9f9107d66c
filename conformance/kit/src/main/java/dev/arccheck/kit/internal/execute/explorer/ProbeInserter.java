package dev.arccheck.kit.internal.execute.explorer;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.DASTORE;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.DUP2_X1;
import static org.objectweb.asm.Opcodes.DUP2_X2;
import static org.objectweb.asm.Opcodes.DUP_X2;
import static org.objectweb.asm.Opcodes.F_NEW;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.LASTORE;
import static org.objectweb.asm.Opcodes.MONITORENTER;
import static org.objectweb.asm.Opcodes.MONITOREXIT;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SALOAD;
import static org.objectweb.asm.Opcodes.SASTORE;

import dev.arccheck.kit.internal.execute.Frames;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Rewrites one method, so that it calls {@link Probes} before each access and in place of each use of a monitor. */
final class ProbeInserter {
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final Pattern SHAREABLE = Pattern.compile("\\[.*|Ljava/(util|nio)/(?!function/).*");

    private final ClassNode type;
    private final MethodNode method;
    private final Members members;
    private int line;

    private ProbeInserter(ClassNode type, MethodNode method, Members members) {
        this.type = type;
        this.method = method;
        this.members = members;
    }

    static byte[] insert(byte[] classFile, Members members) {
        ClassNode type = new ClassNode();
        new ClassReader(classFile).accept(type, ClassReader.EXPAND_FRAMES);
        // The list grows as method references get methods of their own.
        for (int i = 0; i < type.methods.size(); i++) {
            new ProbeInserter(type, type.methods.get(i), members).rewrite();
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private void rewrite() {
        if (method.instructions.size() == 0) {
            return;
        }
        if ((method.access & ACC_SYNCHRONIZED) != 0) {
            spellOutMonitor();
        }
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            int opcode = instruction.getOpcode();
            if (instruction instanceof LineNumberNode number) {
                line = number.line;
            } else if (instruction instanceof FieldInsnNode field) {
                field(field);
            } else if (instruction instanceof MethodInsnNode call) {
                call(call);
            } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
                methodReference(lambda);
            } else if (opcode >= IALOAD && opcode <= SALOAD) {
                before(instruction, probe("element", OBJECT + "I", site("", "", Mode.READ), DUP2));
            } else if (opcode == LASTORE || opcode == DASTORE) {
                before(instruction, probe("element", OBJECT + "I", site("", "", Mode.WRITE), DUP2_X2, POP2, DUP2_X2));
            } else if (opcode >= IASTORE && opcode <= SASTORE) {
                before(instruction, probe("element", OBJECT + "I", site("", "", Mode.WRITE), DUP_X2, POP, DUP2_X1));
            } else if (opcode == MONITORENTER || opcode == MONITOREXIT) {
                replace(instruction, opcode == MONITORENTER ? "enter" : "exit");
            }
        }
        if (method.name.equals("<clinit>")) {
            method.instructions.insert(probe("classInitializer", "", site("", "", Mode.READ)));
        }
    }

    private void field(FieldInsnNode field) {
        Members.Member member = members.field(field.owner, field.name);
        int opcode = field.getOpcode();
        // An object under construction cannot be handed to a probe, and no other thread has it.
        if (member.is(ACC_FINAL)
                || (opcode == PUTFIELD && method.name.equals("<init>") && field.owner.equals(type.name))) {
            return;
        }
        int[] copyObject = switch (opcode) {
            case GETFIELD -> new int[] {DUP};
            case PUTFIELD ->
                Type.getType(field.desc).getSize() == 1 ? new int[] {DUP2, POP} : new int[] {DUP2_X1, POP2, DUP_X2};
            default -> new int[] {ACONST_NULL};
        };
        before(
                field,
                probe(
                        "field",
                        OBJECT,
                        site("", field.name, opcode == PUTFIELD || opcode == PUTSTATIC ? Mode.WRITE : Mode.READ),
                        copyObject));
    }

    private void call(MethodInsnNode call) {
        Members.Member callee = members.method(call.owner, call.name, call.desc);
        String owner = callee.owner().replace('/', '.');
        String replacement = JdkCall.replacement(owner, call.name, call.desc);
        if (replacement != null) {
            replace(call, replacement);
            return;
        }
        if (!callee.is(ACC_NATIVE) && !JdkCall.needsProbe(owner, call.name)) {
            return;
        }

        // The arguments go into new locals, so that the probe can have the receiver beneath them.
        Type[] parameters = Type.getArgumentTypes(call.desc);
        int receiver = method.maxLocals;
        int[] locals = new int[parameters.length];
        InsnList code = new InsnList();
        InsnList reload = new InsnList();
        for (int i = 0, next = receiver + 1; i < parameters.length; next += parameters[i++].getSize()) {
            locals[i] = next;
            code.insert(new VarInsnNode(parameters[i].getOpcode(ISTORE), next));
            reload.add(new VarInsnNode(parameters[i].getOpcode(ILOAD), next));
        }
        boolean hasReceiver = call.getOpcode() != INVOKESTATIC && !call.name.equals("<init>");
        boolean firstIsObject = parameters.length > 0 && parameters[0].getSort() >= Type.ARRAY;
        code.add(
                hasReceiver
                        ? new InsnNode(DUP)
                        : firstIsObject ? new VarInsnNode(ALOAD, locals[0]) : new InsnNode(ACONST_NULL));
        code.add(new VarInsnNode(ASTORE, receiver));
        for (int i = 0; i < parameters.length; i++) {
            if (JdkCall.touchesArguments(owner)
                    && (SHAREABLE.matcher(parameters[i].getDescriptor()).matches()
                            || (call.name.equals("arraycopy") && parameters[i].getSort() == Type.OBJECT))) {
                code.add(new VarInsnNode(ALOAD, locals[i]));
                code.add(probe("argument", OBJECT, site(owner, call.name, JdkCall.argumentMode(call.name, i))));
            }
        }
        code.add(hasReceiver ? new VarInsnNode(ALOAD, receiver) : new InsnNode(ACONST_NULL));
        code.add(firstIsObject ? new VarInsnNode(ALOAD, locals[0]) : new InsnNode(ACONST_NULL));
        code.add(index(parameters, locals, firstIsObject ? 1 : 0));
        Site site = site(owner, call.desc.contains("/TimeUnit;)") ? call.name + JdkCall.TIMED : call.name, Mode.WRITE);
        code.add(probe("call", OBJECT + OBJECT + "J", site));
        code.add(reload);
        before(call, code);
        if (Type.getReturnType(call.desc).getSort() == Type.OBJECT) {
            InsnList after = new InsnList();
            after.add(new InsnNode(DUP));
            after.add(new VarInsnNode(ALOAD, receiver));
            after.add(probe("returned", OBJECT + OBJECT, site));
            method.instructions.insert(call, after);
        }
    }

    /** Pushes the argument that may be an index, as a long. */
    private static InsnList index(Type[] parameters, int[] locals, int position) {
        InsnList code = new InsnList();
        int sort = position < parameters.length ? parameters[position].getSort() : Type.VOID;
        code.add(
                sort == Type.INT || sort == Type.LONG
                        ? new VarInsnNode(parameters[position].getOpcode(ILOAD), locals[position])
                        : new LdcInsnNode(Accesses.WHOLE));
        if (sort == Type.INT) {
            code.add(new InsnNode(I2L));
        }
        return code;
    }

    /** A reference such as {@code count::get} makes its call in code that Java generates, so it is given a method here. */
    private void methodReference(InvokeDynamicInsnNode lambda) {
        if (!lambda.bsm.getName().equals("metafactory") || !(lambda.bsmArgs[1] instanceof Handle target)) {
            return;
        }
        Members.Member callee = members.method(target.getOwner(), target.getName(), target.getDesc());
        int opcode = target.getTag() == H_INVOKESTATIC
                ? INVOKESTATIC
                : target.getTag() == H_INVOKEVIRTUAL
                        ? INVOKEVIRTUAL
                        : target.getTag() == H_INVOKEINTERFACE ? INVOKEINTERFACE : NOP;
        if (opcode == NOP
                || !(callee.is(ACC_NATIVE) || JdkCall.needsProbe(callee.owner().replace('/', '.'), target.getName()))) {
            return;
        }
        Type[] captured = Type.getArgumentTypes(lambda.desc);
        String receiver = opcode == INVOKESTATIC
                ? ""
                : (captured.length > 0 ? captured[0] : Type.getObjectType(target.getOwner())).getDescriptor();
        MethodNode bridge = new MethodNode(
                ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC,
                "reference$" + type.methods.size(),
                "(" + receiver + target.getDesc().substring(1),
                null,
                null);
        LabelNode start = new LabelNode();
        bridge.instructions.add(start);
        bridge.instructions.add(new LineNumberNode(line, start));
        for (Type parameter : Type.getArgumentTypes(bridge.desc)) {
            bridge.visitVarInsn(parameter.getOpcode(ILOAD), bridge.maxLocals);
            bridge.maxLocals += parameter.getSize();
        }
        bridge.visitMethodInsn(opcode, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
        bridge.visitInsn(Type.getReturnType(bridge.desc).getOpcode(IRETURN));
        type.methods.add(bridge);
        lambda.bsmArgs[1] =
                new Handle(H_INVOKESTATIC, type.name, bridge.name, bridge.desc, (type.access & ACC_INTERFACE) != 0);
    }

    /** Turns a synchronized method into one whose body is a synchronized block. */
    private void spellOutMonitor() {
        method.access &= ~ACC_SYNCHRONIZED;
        boolean isStatic = (method.access & ACC_STATIC) != 0;
        IntFunction<InsnList> monitor = opcode -> {
            InsnList code = new InsnList();
            code.add(isStatic ? new LdcInsnNode(Type.getObjectType(type.name)) : new VarInsnNode(ALOAD, 0));
            code.add(new InsnNode(opcode));
            return code;
        };
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            line = line == 0 && instruction instanceof LineNumberNode number ? number.line : line;
            if (instruction.getOpcode() >= IRETURN && instruction.getOpcode() <= RETURN) {
                before(instruction, monitor.apply(MONITOREXIT));
            }
        }
        LabelNode start = new LabelNode();
        LabelNode handler = new LabelNode();
        method.instructions.insert(start);
        method.instructions.insert(monitor.apply(MONITORENTER));
        method.instructions.add(handler);
        Object[] locals = isStatic ? new Object[0] : new Object[] {type.name};
        method.instructions.add(new FrameNode(F_NEW, locals.length, locals, 1, new Object[] {"java/lang/Throwable"}));
        method.instructions.add(monitor.apply(MONITOREXIT));
        method.instructions.add(new InsnNode(ATHROW));
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
    }

    private Site site(String owner, String member, Mode mode) {
        return Site.add(Frames.name(new StackTraceElement(type.name, method.name, null, line)), owner, member, mode);
    }

    /** The code that calls a probe, after the opcodes that put its arguments on the stack. */
    private static InsnList probe(String name, String parameters, Site site, int... opcodes) {
        InsnList code = new InsnList();
        IntStream.of(opcodes).forEach(opcode -> code.add(new InsnNode(opcode)));
        code.add(new LdcInsnNode(site.id));
        code.add(new MethodInsnNode(INVOKESTATIC, Type.getInternalName(Probes.class), name, "(" + parameters + "I)V"));
        return code;
    }

    private void before(AbstractInsnNode instruction, InsnList code) {
        method.instructions.insertBefore(instruction, code);
    }

    /** Puts a probe in place of an instruction that takes one object. */
    private void replace(AbstractInsnNode instruction, String probe) {
        before(instruction, probe(probe, OBJECT, site("", probe, Mode.WRITE)));
        method.instructions.remove(instruction);
    }
}
