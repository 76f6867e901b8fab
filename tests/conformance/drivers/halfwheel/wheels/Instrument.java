package halfwheel.wheels;

import java.lang.invoke.MethodHandles;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Loads a class of a released jar with two changes: System.nanoTime and Thread.sleep go to the {@link Script},
 * and one method tells the script when it is entered. The wheel's own logic is untouched.
 */
final class Instrument {
    private static final String SCRIPT = Type.getInternalName(Script.class);

    private Instrument() {}

    /** `neighbour` is any class of the same package. `watched` takes an entry and belongs to a bucket, or is "". */
    static void load(Class<?> neighbour, String simpleName, String watched) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(neighbour.getPackageName() + "." + simpleName).accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                return redirect(super.visitMethod(access, name, type, generic, thrown), name.equals(watched));
            }
        }, 0);
        MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup()).defineClass(writer.toByteArray());
    }

    private static MethodVisitor redirect(MethodVisitor method, boolean isWatched) {
        return new MethodVisitor(Opcodes.ASM9, method) {
            @Override
            public void visitCode() {
                super.visitCode();
                if (isWatched) {
                    visitVarInsn(Opcodes.ALOAD, 0);
                    visitVarInsn(Opcodes.ALOAD, 1);
                    visitMethodInsn(Opcodes.INVOKESTATIC, SCRIPT, "placed", "(Ljava/lang/Object;Ljava/lang/Object;)V", false);
                }
            }

            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
                String call = owner + "." + name;
                boolean usesClock = call.equals("java/lang/System.nanoTime") || call.equals("java/lang/Thread.sleep");
                super.visitMethodInsn(opcode, usesClock ? SCRIPT : owner, name, type, isInterface);
            }
        };
    }
}
