package dev.arccheck.cli;

import dev.arccheck.kit.check.Result;
import dev.arccheck.kit.target.SetupException;
import dev.arccheck.spec.Profile;
import dev.arccheck.spec.Rule;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

@Command(
        name = "arccheck",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        description = "Checks the memory management of an Objective-C runtime.",
        subcommands = {CheckCommand.class, ReplayCommand.class, ShrinkCommand.class})
public final class Main {
    private static final int BAD_INPUT = 2;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, text -> Duration.parse("PT" + text))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    System.err.println(
                            failure instanceof SetupException ? failure.getMessage() : "arccheck: " + failure);
                    return failure instanceof SetupException ? BAD_INPUT : Result.Status.INCONCLUSIVE.exitCode();
                })
                .execute(arguments));
    }

    @Command(description = "List the rules.")
    void rules() {
        for (Rule rule : Rule.values()) {
            System.out.printf("%-26s %-7s %s%n", rule, rule.level(), rule.statement());
        }
    }

    @Command(description = "List the built-in targets, and for each defect the reference that it was made from.")
    void targets() {
        System.out.println("reference");
        Profile.all().forEach(profile -> System.out.println(Targets.name(profile)));
        Targets.defects()
                .forEach(defect -> System.out.printf(
                        "%-44s %-23s %s%n", Targets.name(defect), Targets.name(defect.profile()), defect.summary()));
    }
}
