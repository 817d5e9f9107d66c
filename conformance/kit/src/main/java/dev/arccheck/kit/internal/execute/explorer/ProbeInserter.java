package dev.arccheck.kit.internal.execute.explorer;

import static org.objectweb.asm.Opcodes.AASTORE;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACC_VOLATILE;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.BASTORE;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.D2L;
import static org.objectweb.asm.Opcodes.DASTORE;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.F2L;
import static org.objectweb.asm.Opcodes.FASTORE;
import static org.objectweb.asm.Opcodes.F_NEW;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.LASTORE;
import static org.objectweb.asm.Opcodes.MONITORENTER;
import static org.objectweb.asm.Opcodes.MONITOREXIT;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SALOAD;
import static org.objectweb.asm.Opcodes.SASTORE;

import dev.arccheck.kit.internal.execute.Frames;
import dev.arccheck.kit.internal.execute.order.Order;
import java.lang.invoke.MethodHandles;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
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
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Rewrites one method, so that it calls {@link Probes} before each access and in place of each use of a monitor. */
final class ProbeInserter {
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final Pattern SHAREABLE = Pattern.compile("\\[.*|Ljava/(util|nio)/(?!function/).*");

    private static final Pattern MAY_FAIL = Pattern.compile("(weakC|c)ompareAnd\\w+|try\\w+|attempt\\w+");

    private static final String COVERAGE_METHOD = "$jacocoInit";

    private final ClassNode type;
    private final MethodNode method;
    private final Members members;
    /** The local variable that holds JaCoCo's probes, if the class has those. They are no accesses of the runtime's. */
    private final int coverageProbes;

    private int line;

    /** In a constructor: the objects made with {@code new} and not yet initialized, or -1 once {@code this} has been. */
    private int uninitialized;

    private boolean setsFinalReference;

    private ProbeInserter(ClassNode type, MethodNode method, Members members) {
        this.type = type;
        this.method = method;
        this.members = members;
        uninitialized = method.name.equals("<init>") ? 0 : -1;
        coverageProbes = type.methods.stream().noneMatch(other -> other.name.equals(COVERAGE_METHOD))
                ? -1
                : Stream.of(method.instructions.toArray())
                        .filter(instruction -> instruction.getOpcode() == ASTORE)
                        .mapToInt(store -> ((VarInsnNode) store).var)
                        .findFirst()
                        .orElse(-1);
    }

    static byte[] insert(byte[] classFile, Members members) {
        ClassNode type = new ClassNode();
        new ClassReader(classFile).accept(type, ClassReader.EXPAND_FRAMES);
        if (type.fields.stream()
                        .anyMatch(field -> (field.access & (ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC)) == ACC_STATIC)
                && type.methods.stream().noneMatch(method -> method.name.equals("<clinit>"))) {
            // Its probe makes the class known to StaticState.
            type.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null).visitInsn(RETURN);
        }
        // The list grows as method references get methods of their own.
        for (int i = 0; i < type.methods.size(); i++) {
            new ProbeInserter(type, type.methods.get(i), members).rewrite();
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private void rewrite() {
        if (method.instructions.size() == 0 || method.name.equals(COVERAGE_METHOD)) {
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
            } else if (opcode == NEW && uninitialized >= 0) {
                uninitialized++;
            } else if (instruction instanceof MethodInsnNode call) {
                uninitialized -= uninitialized >= 0 && call.name.equals("<init>") ? 1 : 0;
                call(call);
            } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
                methodReference(lambda);
            } else if (opcode >= IALOAD && opcode <= SALOAD) {
                before(instruction, probe("access", OBJECT + "I", site("", Mode.READ), DUP2));
            } else if (opcode >= IASTORE && opcode <= SASTORE && !setsCoverageProbe(instruction)) {
                elementStore(instruction);
            } else if (opcode == RETURN && setsFinalReference) {
                method.instructions.insertBefore(instruction, new VarInsnNode(ALOAD, 0));
                before(instruction, probe("constructed", OBJECT, site("", Mode.READ)));
            } else if (opcode == MONITORENTER || opcode == MONITOREXIT) {
                replace(instruction, opcode == MONITORENTER ? "enter" : "exit");
            }
        }
        if (method.name.equals("<clinit>")) {
            method.instructions.insert(probe("classInitializer", "", site("", Mode.READ)));
        }
    }

    /** JaCoCo loads its array, an index and true, and stores. */
    private boolean setsCoverageProbe(AbstractInsnNode store) {
        return store.getOpcode() == BASTORE
                && store.getPrevious().getPrevious().getPrevious() instanceof VarInsnNode load
                && load.getOpcode() == ALOAD
                && load.var == coverageProbes;
    }

    private void field(FieldInsnNode field) {
        Members.Member member = members.field(field.owner, field.name);
        Type value = Type.getType(field.desc);
        boolean writes = field.getOpcode() == PUTFIELD || field.getOpcode() == PUTSTATIC;
        boolean constructs =
                field.getOpcode() == PUTFIELD && method.name.equals("<init>") && field.owner.equals(type.name);
        // Until its superclass's constructor has run, an object cannot be handed to a probe.
        if (member.is(ACC_FINAL) || (constructs && uninitialized >= 0)) {
            setsFinalReference |= constructs && value.getSort() >= Type.ARRAY;
            return;
        }
        Order order = member.is(ACC_VOLATILE) ? Order.VOLATILE : Order.PLAIN;
        boolean isStatic = field.getOpcode() == GETSTATIC || field.getOpcode() == PUTSTATIC;
        String name = isStatic ? StaticState.name(member.owner(), field.name) : field.name;
        Site site = Site.add(where(), "", name, "", writes ? Mode.WRITE : Mode.READ, order);
        int number = Fields.number(Type.getObjectType(member.owner()).getDescriptor(), field.name);

        InsnList code = new InsnList();
        // No other thread has an object under construction, so a switch there would show nothing.
        if (!constructs) {
            code.add(new InsnNode(isStatic ? ACONST_NULL : DUP));
            code.add(new LdcInsnNode(number));
            code.add(probe("access", OBJECT + "I", site));
        }
        if (writes && (order == Order.PLAIN || !constructs)) {
            code.add(new InsnNode(isStatic ? ACONST_NULL : DUP));
            code.add(new LdcInsnNode(number));
            if (!isStatic) {
                code.add(new InsnNode(DUP2));
                code.add(new InsnNode(POP));
            }
            code.add(new FieldInsnNode(isStatic ? GETSTATIC : GETFIELD, field.owner, field.name, field.desc));
            code.add(order == Order.PLAIN ? writeProbe(value, site) : overwriteProbe(value, site));
        }
        before(field, writes ? withValueAside(value, code) : code);
        if (!writes && order == Order.VOLATILE) {
            method.instructions.insert(field, resultProbe(value, site));
        }
    }

    /** The stack has the location and its value. */
    private static InsnList overwriteProbe(Type value, Site site) {
        InsnList code = new InsnList();
        new GeneratorAdapter(writing(code), ACC_STATIC, "", "()V").valueOf(value);
        code.add(probe("overwrite", OBJECT + "I" + OBJECT, site));
        return code;
    }

    /** Puts what {@link Probes#loaded} gives in place of the value on the stack. */
    private static InsnList resultProbe(Type value, Site site) {
        InsnList code = new InsnList();
        GeneratorAdapter out = new GeneratorAdapter(writing(code), ACC_STATIC, "", "()V");
        boolean isObject = value.getSort() >= Type.ARRAY;
        boolean isFloating = value.getSort() == Type.FLOAT || value.getSort() == Type.DOUBLE;
        Type passed = isObject || isFloating ? Type.getType(OBJECT) : Type.LONG_TYPE;
        if (isFloating) {
            out.valueOf(value);
        } else if (!isObject) {
            out.cast(value, passed);
        }
        out.push(site.id);
        out.visitMethodInsn(
                INVOKESTATIC,
                Type.getInternalName(Probes.class),
                "loaded",
                Type.getMethodDescriptor(passed, passed, Type.INT_TYPE),
                false);
        if (isObject || isFloating) {
            out.unbox(value);
        } else {
            out.cast(passed, value);
        }
        return code;
    }

    private static MethodNode writing(InsnList code) {
        MethodNode node = new MethodNode();
        node.instructions = code;
        return node;
    }

    private void elementStore(AbstractInsnNode store) {
        Type value = switch (store.getOpcode()) {
            case LASTORE -> Type.LONG_TYPE;
            case FASTORE -> Type.FLOAT_TYPE;
            case DASTORE -> Type.DOUBLE_TYPE;
            case AASTORE -> Type.getType(OBJECT);
            default -> Type.INT_TYPE;
        };
        Site site = site("", Mode.WRITE);
        InsnList code = probe("access", OBJECT + "I", site, DUP2);
        IntStream.of(DUP2, DUP2, store.getOpcode() - IASTORE + IALOAD)
                .forEach(opcode -> code.add(new InsnNode(opcode)));
        code.add(writeProbe(value, site));
        before(store, withValueAside(value, code));
    }

    /** Keeps the value that is about to be written in a new local while the code runs. */
    private InsnList withValueAside(Type value, InsnList code) {
        code.insert(new VarInsnNode(value.getOpcode(ISTORE), method.maxLocals));
        code.add(new VarInsnNode(value.getOpcode(ILOAD), method.maxLocals));
        return code;
    }

    /** The stack has the location and its value. The new value is aside. */
    private InsnList writeProbe(Type value, Site site) {
        int widen = switch (value.getSort()) {
            case Type.LONG, Type.OBJECT, Type.ARRAY -> NOP;
            case Type.FLOAT -> F2L;
            case Type.DOUBLE -> D2L;
            default -> I2L;
        };
        InsnList code = new InsnList();
        code.add(new InsnNode(widen));
        code.add(new VarInsnNode(value.getOpcode(ILOAD), method.maxLocals));
        code.add(probe("write", OBJECT + "I" + (value.getSort() >= Type.ARRAY ? OBJECT + OBJECT : "JJ"), site, widen));
        return code;
    }

    private void call(MethodInsnNode call) {
        Members.Member callee = members.method(call.owner, call.name, call.desc);
        String owner = callee.owner().replace('/', '.');
        String replacement = JdkCall.replacement(owner, call.name, call.desc);
        if (replacement != null) {
            replace(call, replacement);
            return;
        }
        if (!needsProbe(call.getOpcode(), call.owner, call.name, callee)) {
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
            if (JdkCall.needsProbe(owner, call.name)
                    && JdkCall.touchesArguments(owner)
                    && (SHAREABLE.matcher(parameters[i].getDescriptor()).matches()
                            || (call.name.equals("arraycopy") && parameters[i].getSort() == Type.OBJECT))) {
                code.add(new VarInsnNode(ALOAD, locals[i]));
                code.add(probe(
                        "argument",
                        OBJECT,
                        Site.add(
                                where(),
                                owner,
                                call.name,
                                call.desc,
                                JdkCall.argumentMode(call.name, i),
                                Order.PLAIN)));
            }
        }
        Site.Linkage linkage = callee.is(ACC_NATIVE)
                ? Site.Linkage.NATIVE
                : call.getOpcode() == INVOKEVIRTUAL || call.getOpcode() == INVOKEINTERFACE
                        ? Site.Linkage.VIRTUAL
                        : Site.Linkage.DIRECT;
        Site site = Site.addCall(where(), owner, call.name, call.desc, linkage);
        BiFunction<String, String, InsnList> probeOfCall = (probe, leading) -> {
            InsnList pushes = new InsnList();
            pushes.add(hasReceiver ? new VarInsnNode(ALOAD, receiver) : new InsnNode(ACONST_NULL));
            pushes.add(firstIsObject ? new VarInsnNode(ALOAD, locals[0]) : new InsnNode(ACONST_NULL));
            pushes.add(index(parameters, locals, firstIsObject ? 1 : 0));
            pushes.add(probe(probe, leading + OBJECT + OBJECT + "J", site));
            return pushes;
        };
        code.add(probeOfCall.apply("call", ""));
        if (site.takesFunction) {
            code.add(new InsnNode(ICONST_0));
            code.add(probeOfCall.apply("called", "Z"));
        }
        if (hasReceiver && Callbacks.areFollowed(call.name, call.desc)) {
            code.add(replaceFunction(receiver, parameters, locals, site));
        }
        code.add(reload);
        before(call, code);

        InsnList after = new InsnList();
        if (AtomicValues.isWeakUpdate(owner, call.name, call.desc)) {
            after.add(probeOfCall.apply("swapped", "Z"));
            ((MethodInsnNode) after.getLast()).desc = "(Z" + OBJECT + OBJECT + "JI)Z";
        }
        after.add(success(call, parameters, locals));
        after.add(probeOfCall.apply("called", "Z"));
        if (site.isLoad) {
            after.add(resultProbe(Type.getReturnType(call.desc), site));
        }
        if (Type.getReturnType(call.desc).getSort() == Type.OBJECT) {
            after.add(new InsnNode(DUP));
            after.add(new VarInsnNode(ALOAD, receiver));
            after.add(probe("returned", OBJECT + OBJECT, site));
        }
        if (owner.equals(MethodHandles.Lookup.class.getName()) && call.name.matches("find(Static)?VarHandle")) {
            after.add(new InsnNode(DUP));
            after.add(new VarInsnNode(ALOAD, locals[0]));
            after.add(new VarInsnNode(ALOAD, locals[1]));
            after.add(probe("found", "Ljava/lang/invoke/VarHandle;Ljava/lang/Class;Ljava/lang/String;", site));
        }
        method.instructions.insert(call, after);
    }

    /** Whether the call may run code that has no probes, and that touches what threads share. */
    private static boolean needsProbe(int opcode, String owner, String name, Members.Member callee) {
        return callee.is(ACC_NATIVE)
                || JdkCall.needsProbe(callee.owner().replace('/', '.'), name)
                || (opcode == INVOKEINTERFACE && Members.isRuntimes(owner));
    }

    /** Passes the last argument through {@link Probes#function}, with the first two. All are objects. */
    private static InsnList replaceFunction(int receiver, Type[] parameters, int[] locals, Site site) {
        int last = locals.length - 1;
        InsnList code = new InsnList();
        IntStream.of(locals[last], receiver, locals[0], locals[Math.min(1, last)])
                .forEach(local -> code.add(new VarInsnNode(ALOAD, local)));
        code.add(new LdcInsnNode(site.id));
        code.add(new MethodInsnNode(
                INVOKESTATIC, Type.getInternalName(Probes.class), "function", "(" + OBJECT.repeat(4) + "I)" + OBJECT));
        code.add(new TypeInsnNode(CHECKCAST, parameters[last].getInternalName()));
        code.add(new VarInsnNode(ASTORE, locals[last]));
        return code;
    }

    /** Pushes whether the call, whose result is on the stack, succeeded. Where that cannot be told it is taken to have. */
    private static InsnList success(MethodInsnNode call, Type[] parameters, int[] locals) {
        Type result = Type.getReturnType(call.desc);
        int expected = parameters.length - 2;
        InsnList code = new InsnList();
        if (call.name.startsWith("compareAndExchange")
                && expected >= 0
                && !comparedAs(result).isEmpty()
                && comparedAs(result).equals(comparedAs(parameters[expected]))) {
            code.add(new InsnNode(result.getSize() == 2 ? DUP2 : DUP));
            code.add(new VarInsnNode(result.getOpcode(ILOAD), locals[expected]));
            code.add(new MethodInsnNode(
                    INVOKESTATIC,
                    Type.getInternalName(Probes.class),
                    "same",
                    "(" + comparedAs(result).repeat(2) + ")Z"));
        } else {
            code.add(new InsnNode(
                    result.getSort() == Type.BOOLEAN
                                    && MAY_FAIL.matcher(call.name).matches()
                            ? DUP
                            : ICONST_1));
        }
        return code;
    }

    /** The parameter type of the {@link Probes#same} that takes this type, or nothing. */
    private static String comparedAs(Type type) {
        return switch (type.getSort()) {
            case Type.VOID, Type.FLOAT, Type.DOUBLE -> "";
            case Type.LONG -> "J";
            case Type.OBJECT, Type.ARRAY -> OBJECT;
            default -> "I";
        };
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
        if (opcode == NOP || !needsProbe(opcode, target.getOwner(), target.getName(), callee)) {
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

    private String where() {
        return Frames.name(new StackTraceElement(type.name, method.name, null, line));
    }

    private Site site(String member, Mode mode) {
        return Site.add(where(), "", member, "", mode, Order.PLAIN);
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
        before(instruction, probe(probe, OBJECT, site(probe, Mode.WRITE)));
        method.instructions.remove(instruction);
    }
}
