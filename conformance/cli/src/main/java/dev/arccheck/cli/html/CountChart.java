package dev.arccheck.cli.html;

import dev.arccheck.kit.internal.report.Text;
import dev.arccheck.kit.internal.report.explain.Reading;
import dev.arccheck.kit.internal.report.explain.Walkthrough;
import dev.arccheck.spec.runtime.ObjectState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** One object's inline and side counts at each frame, as stacked bars. Heights are percentages of the highest. */
record CountChart(String name, String peak, List<Bar> bars) {
    private static final int MOST_CHARTS = 2;

    record Bar(long inline, long side, String tip) {}

    /** The charts of the objects whose counts move most. One that only goes from 0 to 1 makes no picture. */
    static List<CountChart> of(Walkthrough walkthrough) {
        return walkthrough.frames().stream()
                .flatMap(frame -> frame.heap().objects().keySet().stream())
                .distinct()
                .map(name -> of(walkthrough, name))
                .filter(chart -> chart.variety() > 1 && !chart.peak().equals("1"))
                .sorted(Comparator.comparingLong(CountChart::variety).reversed())
                .limit(MOST_CHARTS)
                .toList();
    }

    private static CountChart of(Walkthrough walkthrough, String name) {
        List<Optional<Reading>> readings = walkthrough.frames().stream()
                .map(frame -> Optional.ofNullable(frame.heap().objects().get(name))
                        .filter(state -> state.form() != ObjectState.Form.FREED)
                        .map(state -> new Reading(walkthrough.profile(), state)))
                .toList();
        long peak = readings.stream()
                .flatMap(Optional::stream)
                .mapToLong(object -> object.inline() + object.side())
                .reduce(1, Math::max);
        List<Bar> bars = new ArrayList<>();
        for (Optional<Reading> reading : readings) {
            bars.add(reading.map(object -> new Bar(
                            height(object.inline(), peak),
                            height(object.side(), peak),
                            "extra_rc " + object.inline() + ", side count " + object.side()))
                    .orElse(new Bar(0, 0, "")));
        }
        return new CountChart(name, Text.number(peak), bars);
    }

    /** Rounded up, so that a count of 1 can be told from none. */
    private static long height(long count, long peak) {
        return (long) Math.ceil(100.0 * count / peak);
    }

    private long variety() {
        return bars.stream()
                .map(Bar::tip)
                .filter(tip -> !tip.isEmpty())
                .distinct()
                .count();
    }
}
