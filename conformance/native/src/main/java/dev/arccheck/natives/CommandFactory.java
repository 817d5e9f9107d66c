package dev.arccheck.natives;

import dev.arccheck.kit.internal.execute.SetupException;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.TargetFactory;
import dev.arccheck.natives.protocol.Launch;
import dev.arccheck.natives.protocol.ProtocolTarget;
import java.time.Duration;
import java.util.List;

/** Opens {@code exec:COMMAND}. The one argument is the command, for {@code sh -c}. */
public final class CommandFactory implements TargetFactory.OutOfProcess {
    @Override
    public Target open(List<String> arguments) {
        String command = arguments.get(0);
        if (command.isBlank()) {
            throw new SetupException("exec: needs a command, as in 'exec:python3 runner.py'");
        }
        return ProtocolTarget.open(new Launch(
                "'" + command + "'", List.of("sh", "-c", command), Duration.ofSeconds(20), Duration.ofSeconds(5)));
    }
}
