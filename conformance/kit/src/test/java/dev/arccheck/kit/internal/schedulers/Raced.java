package dev.arccheck.kit.internal.schedulers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.arccheck.kit.internal.execute.Copied;
import dev.arccheck.kit.internal.execute.Depth;
import dev.arccheck.kit.internal.execute.Finder;
import dev.arccheck.kit.internal.execute.Target;
import dev.arccheck.kit.internal.execute.jvm.JvmRaces;
import dev.arccheck.kit.internal.execute.jvm.JvmTarget;
import dev.arccheck.kit.internal.judge.Coverage;
import dev.arccheck.kit.internal.judge.Failure;
import dev.arccheck.kit.internal.judge.TraceChecker;
import dev.arccheck.kit.internal.judge.Verdict;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.RuntimeProvider;
import dev.arccheck.spec.trace.TraceParser;
import java.util.List;

/** What became of two releases that race, and of the clean-up's last one, and what the summary would say of who searched them. */
record Raced(Verdict verdict, List<String> notes) {
    private static final String RACE =
            "alloc a; retain a x2; parallel { thread { release a }; thread { release a }; %s }";

    static Raced byExplorer(Class<? extends RuntimeProvider> type, Enum<?> variant) {
        return on(Copied.target(type, variant), "");
    }

    static Raced byBoth(Class<? extends RuntimeProvider> type, Enum<?> variant) {
        return on(Copied.target(type, variant), "schedule " + JvmRaces.LINCHECK);
    }

    static Raced byLincheck(RuntimeProvider provider) {
        return on(
                new JvmTarget(provider, loader -> {
                    throw new IllegalArgumentException("the test wants Lincheck");
                }),
                "");
    }

    private static Raced on(Target target, String schedule) {
        try (target) {
            Coverage coverage = new Coverage();
            Verdict verdict = new TraceChecker(target, Level.ARC, coverage, true)
                    .judge(TraceParser.parse(RACE.formatted(schedule)).numbered(), Depth.QUICK);
            return new Raced(verdict, List.copyOf(coverage.notes().keySet()));
        }
    }

    void passes(String... withNotes) {
        assertThat(verdict).isEqualTo(new Verdict.Passed());
        assertThat(notes)
                .zipSatisfy(List.of(withNotes), (note, part) -> assertThat(note).contains(part));
    }

    Failure failsUnder(Finder finder) {
        assertThat(verdict)
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.exploration().finder()).isEqualTo(finder));
        return (Failure) verdict;
    }

    void isUndecided(String... reason) {
        assertThat(verdict)
                .isInstanceOfSatisfying(
                        Verdict.Inconclusive.class,
                        undecided -> assertThat(undecided.reason()).contains(reason));
    }
}
