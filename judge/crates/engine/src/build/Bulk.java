import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Compiles unrelated programs, each on its own, in one JVM. bulk.rs is the other side. */
final class Bulk {
    private Bulk() {}

    /** Each argument is a folder. `FOLDER.sources` lists its files, and `FOLDER.built` marks a success. */
    public static void main(String[] folders) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        OutputStream nowhere = OutputStream.nullOutputStream();
        for (String folder : folders) {
            List<String> arguments = new ArrayList<>(
                List.of("-encoding", "UTF-8", "-proc:none", "-nowarn", "-cp", folder, "-d", folder));
            for (String name : Files.readString(Path.of(folder + ".sources")).split("\0")) {
                arguments.add(folder + "/" + name);
            }
            if (javac.run(null, nowhere, nowhere, arguments.toArray(new String[0])) == 0) {
                Files.createFile(Path.of(folder + ".built"));
            }
        }
    }
}
