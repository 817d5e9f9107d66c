package dev.arccheck.cli;

import dev.arccheck.cli.output.Report;
import dev.arccheck.kit.check.Shard;
import dev.arccheck.kit.engine.Engine;
import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.ToolException;
import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.runner.Result;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.rule.Rule;
import dev.arccheck.spec.trace.Words;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

@Command(
        name = "arccheck",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        sortSynopsis = false,
        description = "Checks the reference counting of a runtime.",
        synopsisSubcommandLabel = "COMMAND",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:The target conforms, or the command did its job.",
            "1:A rule is broken.",
            "2:Bad input, or the target could not be set up.",
            "3:Inconclusive: work did not finish, or arccheck itself failed."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  arccheck check reference",
            "  arccheck check defect:borrow-loses-count-x86_64 --fail-fast",
            "  arccheck check /usr/lib/x86_64-linux-gnu/libobjfw.so.1",
            "  arccheck explain examples/tour/2-overflow-and-borrow.trace --html tour.html",
            "  arccheck check --help"
        },
        subcommands = {
            CheckCommand.class,
            ReplayCommand.class,
            ShrinkCommand.class,
            ExportCommand.class,
            ExplainCommand.class,
            BaselineCommand.class
        })
public final class Main {
    private static final int BAD_INPUT = 2;

    @Mixin
    Terminal terminal = new Terminal();

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"arccheck " + Report.version()};
        }
    }

    public static void main(String[] arguments) {
        Exit.run(() -> guarded(System.err::println, () -> {
            int exitCode = run(commandLine(), arguments);
            if (exitCode == ExitCode.OK && System.out.checkError()) {
                throw new ToolException("standard output could not be written");
            }
            return exitCode;
        }));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, Arguments::time)
                .registerConverter(Shard.class, Arguments::shard)
                .registerConverter(Level.class, text -> Arguments.oneOf(List.of(Level.values()), text))
                .registerConverter(Engine.class, text -> Arguments.oneOf(List.of(Engine.values()), text))
                .registerConverter(Profile.class, text -> Arguments.oneOf(Profile.all(), text));
    }

    static int run(CommandLine line, String... arguments) {
        if (arguments.length == 0) {
            line.usage(line.getErr());
            return BAD_INPUT;
        }
        return guarded(line.getErr()::println, () -> line.getExecutionStrategy().execute(parse(line, arguments)));
    }

    /** A check that is refused must not leave an earlier verdict in its folder, so the whole line is read before any complaint. */
    private static ParseResult parse(CommandLine line, String... arguments) {
        line.getCommandSpec().parser().collectErrors(true);
        line.getSubcommands()
                .values()
                .forEach(command -> command.getCommandSpec().parser().collectErrors(true));
        ParseResult parsed = line.parseArgs(arguments);
        for (ParseResult part = parsed; part != null; part = part.subcommand()) {
            if (!part.errors().isEmpty()) {
                if (part.commandSpec().userObject() instanceof CheckCommand check) {
                    check.setAsideReports();
                }
                throw (RuntimeException) part.errors().get(0);
            }
        }
        return parsed;
    }

    /** Turns whatever is thrown into one line and an exit code. A JVM's own code for that is 1, which blames the target. */
    static int guarded(Consumer<String> complain, IntSupplier command) {
        try {
            return command.getAsInt();
        } catch (RuntimeException | Error thrown) {
            Throwable cause =
                    thrown instanceof ExecutionException && thrown.getCause() != null ? thrown.getCause() : thrown;
            complain.accept(Text.complaint("arccheck: " + complaint(cause)));
            return cause instanceof SetupException || cause instanceof ParameterException
                    ? BAD_INPUT
                    : Result.Status.INCONCLUSIVE.exitCode();
        }
    }

    private static String complaint(Throwable cause) {
        if (cause instanceof ParameterException bad) {
            CommandLine command = bad.getCommandLine();
            List<String> words = Stream.concat(
                            command.getSubcommands().keySet().stream(),
                            command.getCommandSpec().optionsMap().keySet().stream())
                    .toList();
            String suggestion = bad instanceof UnmatchedArgumentException unknown
                    ? Words.suggestion(unknown.getUnmatched().get(0), words)
                    : "";
            return bad.getMessage()
                    + (suggestion.isEmpty()
                            ? "; see '" + command.getCommandSpec().qualifiedName() + " --help'"
                            : suggestion);
        }
        return String.valueOf(ToolException.describing(cause).getMessage());
    }

    @Command(description = "List the rules.", footer = "  arccheck rules | grep weak")
    int rules() {
        for (Rule rule : Rule.values()) {
            terminal.print(String.format("%-26s %-7s %s%n", rule, rule.level(), rule.statement()));
        }
        return ExitCode.OK;
    }

    @Command(
            description = "List the built-in targets, and for each defect the reference that it was made from.",
            footer = "  arccheck targets | grep defect:")
    int targets() {
        terminal.print("reference\n");
        Profile.all().forEach(profile -> terminal.print(Targets.name(profile) + "\n"));
        Targets.defects()
                .forEach(defect -> terminal.print(String.format(
                        "%-44s %-23s %s%n", Targets.name(defect), Targets.name(defect.profile()), defect.summary())));
        return ExitCode.OK;
    }
}
