package dev.arccheck.cli.output;

import dev.arccheck.cli.html.Pages;
import dev.arccheck.kit.internal.code.CodeCoverage;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.report.Baseline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * The folder that {@code --out} names. {@code failures} holds what the last run found. A saved trace that a run does not
 * find again may have taken hours to find, so it moves to {@code earlier} and is not deleted.
 */
public final class OutputFolder implements AutoCloseable {
    public static final String DEFAULT = "arccheck-out";
    static final String FAILURES = "failures";
    static final String UNREPEATABLE = "unrepeatable";

    private final Path root;
    private final String target;
    private final Path failures;
    private final Path earlier;
    private final OwnFile json;
    private final OwnFile junit;
    private final OwnFile html;
    private final OwnFile lcov;
    private final FolderLock lock;

    private OutputFolder(Path root, String target) {
        lock = new FolderLock(root);
        this.root = root;
        this.target = target;
        failures = root.resolve(FAILURES);
        earlier = root.resolve("earlier");
        json = OwnFile.beginning(root.resolve(ReportJson.NAME), ReportJson.SIGNATURE);
        junit = OwnFile.beginning(root.resolve("junit.xml"), JUnitXml.SIGNATURE);
        html = OwnFile.beginning(root.resolve("report.html"), Pages.SIGNATURE);
        lcov = OwnFile.beginning(root.resolve(Lcov.NAME), Lcov.SIGNATURE);
    }

    /**
     * The folder, for a check of the target with this label. Any reports in it move to {@code earlier}, under names that no
     * CI server looks for.
     *
     * @throws SetupException if another check is using it
     */
    public static OutputFolder open(Path root, String target) {
        OutputFolder folder = new OutputFolder(root, target);
        try {
            for (OwnFile report : List.of(folder.json, folder.junit, folder.html, folder.lcov)) {
                if (Files.exists(report.path()) && !report.isForeign()) {
                    folder.lock.acquire();
                    move(
                            report,
                            new OwnFile(folder.earlier.resolve(report.path().getFileName() + ".old"), report.isOurs()));
                }
            }
            return folder;
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    /**
     * Sees that nothing a run might write would replace someone else's file.
     *
     * @throws SetupException if it would, or if another check is using the folder
     */
    public void claim() {
        List.of(json, junit, html, lcov).forEach(OwnFile::claim);
        lock.acquire();
        // A name that no failure has, to try the folder itself.
        SavedTrace.at(failures.resolve(".arccheck")).claim();
        Stream.of(failures, earlier, root.resolve(UNREPEATABLE))
                .flatMap(OutputFolder::traces)
                .filter(OutputFolder::isNamedAsFailure)
                .forEach(path -> SavedTrace.at(path).claim());
    }

    /** The traces to replay first: all in {@code failures}, and this target's in {@code earlier}. */
    public List<Path> saved() {
        return Stream.concat(
                        traces(failures),
                        traces(earlier)
                                .filter(path -> SavedTrace.isFrom(
                                        target, SavedTrace.at(path).text())))
                .toList();
    }

    public Path path(Failure failure) {
        return failures.resolve(SavedTrace.name(failure));
    }

    public Path unrepeatable(Failure failure) {
        return root.resolve(UNREPEATABLE).resolve(SavedTrace.name(failure));
    }

    /** Saves one failure, at once, so that even a run that is killed keeps what it found. */
    public void save(Failure failure) {
        SavedTrace.at(path(failure)).write(SavedTrace.text(failure, target));
    }

    public void write(Report report) {
        report.result().failures().forEach(this::save);
        List<Path> found = report.result().failures().stream().map(this::path).toList();
        for (Path path : traces(failures).toList()) {
            OwnFile file = SavedTrace.at(path);
            if (!found.contains(path) && !file.isForeign()) {
                move(file, SavedTrace.at(earlier.resolve(path.getFileName())));
            }
        }
        for (Failure failure : report.result().unrepeatable()) {
            SavedTrace.at(unrepeatable(failure)).write(SavedTrace.text(failure, target));
        }
        CodeCoverage code = report.result().code();
        if (code != null && !code.files().isEmpty()) {
            lcov.write(Lcov.of(code));
        }
        junit.write(JUnitXml.of(report));
        json.write(ReportJson.of(report));
        html.write(Pages.report(report.result(), report.baseline(), report.replay(), Report.version()));
    }

    public Path root() {
        return root;
    }

    private static boolean isNamedAsFailure(Path trace) {
        String name = String.valueOf(trace.getFileName());
        return Baseline.isId(name.substring(0, name.length() - SavedTrace.SUFFIX.length()));
    }

    private static Stream<Path> traces(Path folder) {
        if (!Files.isDirectory(folder)) {
            return Stream.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(path -> path.toString().endsWith(SavedTrace.SUFFIX)).sorted().toList().stream();
        } catch (IOException e) {
            throw new SetupException(folder + ": cannot be read: " + OwnFile.reason(e));
        }
    }

    private static void move(OwnFile from, OwnFile to) {
        to.claim();
        try {
            Files.move(from.path(), to.path(), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new ToolException(from.path() + ": cannot be moved: " + OwnFile.reason(e));
        }
    }

    @Override
    public void close() {
        lock.close();
    }
}
