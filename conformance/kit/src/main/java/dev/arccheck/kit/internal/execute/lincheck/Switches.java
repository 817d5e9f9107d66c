package dev.arccheck.kit.internal.execute.lincheck;

import static java.util.stream.Collectors.joining;

import dev.arccheck.kit.internal.execute.Exploration.Switch;
import dev.arccheck.kit.internal.execute.Frames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.trace.CodeLocationTracePoint;
import org.jetbrains.kotlinx.lincheck.trace.SwitchEventTracePoint;
import org.jetbrains.kotlinx.lincheck.trace.SwitchReason;
import org.jetbrains.kotlinx.lincheck.trace.TracePoint;

/** Picks, from the hundreds of points in Lincheck's trace, each pre-emption and the start of each wait. */
final class Switches {
    private static final int FRAMES = 3;

    private Switches() {}

    /**
     * Places the switches in a history.
     *
     * @param stamps for each event of the history, the id of the latest trace point before it
     */
    static List<Switch> of(List<TracePoint> points, List<Integer> stamps) {
        List<Switch> switches = new ArrayList<>();
        Set<String> waits = new HashSet<>();
        for (int i = 0; i < points.size(); i++) {
            if (!(points.get(i) instanceof SwitchEventTracePoint point)) {
                continue;
            }
            int thread = point.getIThread() + 1;
            boolean preempted = point.getReason() instanceof SwitchReason.StrategySwitch;
            // A pre-emption comes just before an access, and a wait just after one.
            String where = where(point, preempted ? points.subList(i, points.size()) : points.subList(i - 1, i));
            if (preempted || waits.add(thread + where)) {
                long position = stamps.stream()
                        .filter(stamp -> stamp < point.getEventId())
                        .count();
                switches.add(new Switch((int) position, thread, where + (preempted ? "" : ", waiting")));
            }
        }
        return switches;
    }

    private static String where(SwitchEventTracePoint point, List<TracePoint> nearby) {
        List<CodeLocationTracePoint> callers = new ArrayList<>();
        point.getCallStackTrace$lincheck().forEach(call -> callers.add(call.getTracePoint()));
        Collections.reverse(callers);
        Stream<CodeLocationTracePoint> access = nearby.stream()
                .filter(other -> other.getIThread() == point.getIThread() && other instanceof CodeLocationTracePoint)
                .limit(1)
                .map(CodeLocationTracePoint.class::cast);
        return Stream.concat(access, callers.stream())
                .map(CodeLocationTracePoint::getStackTraceElement)
                .filter(frame -> frame.getLineNumber() > 0
                        && !frame.getClassName().matches("(java|jdk)[./].*|.*lincheck[./]Harness"))
                .map(Frames::name)
                .distinct()
                .limit(FRAMES)
                .collect(joining(" < "));
    }
}
