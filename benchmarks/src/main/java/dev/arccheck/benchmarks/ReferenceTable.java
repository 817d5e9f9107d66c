package dev.arccheck.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Times the reference and its peers in alternation, round after round, and prints a table of medians. */
public final class ReferenceTable {
    private record Row(String label, Timing subject, String peerLabel, Timing peer) {}

    private ReferenceTable() {}

    /** Takes the path of time-objfw, then optionally the number of rounds and a pattern for the rows' labels. */
    public static void main(String[] args) throws Exception {
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 5;
        Pattern wanted = Pattern.compile(args.length > 2 ? args[2] : "");
        List<Row> rows = rows(args[0]).stream()
                .filter(row -> wanted.matcher(row.label).find())
                .toList();

        Map<Timing, List<Timing.Sample>> samples = new LinkedHashMap<>();
        rows.stream()
                .flatMap(row -> Stream.of(row.subject, row.peer))
                .forEach(timing -> samples.putIfAbsent(timing, new ArrayList<>()));
        for (int round = 1; round <= rounds; round++) {
            System.err.println("round " + round + " of " + rounds);
            for (Map.Entry<Timing, List<Timing.Sample>> entry : samples.entrySet()) {
                entry.getValue().add(entry.getKey().run());
            }
        }

        System.out.println("| Operation | ns | Garbage, bytes | Against | ns | Ratio |");
        System.out.println("|---|--:|--:|---|--:|--:|");
        for (Row row : rows) {
            print(row, Objects.requireNonNull(samples.get(row.subject)), Objects.requireNonNull(samples.get(row.peer)));
        }
        System.out.printf(
                "%nBytes for each weakly referenced object: %d at 100,000, %d at 1,000,000%n",
                Population.bytesPerObject(100_000), Population.bytesPerObject(1_000_000));
    }

    private static void print(Row row, List<Timing.Sample> subject, List<Timing.Sample> peer) {
        double nanos = Timing.median(subject.stream().mapToDouble(Timing.Sample::nanos));
        double garbage = Timing.median(subject.stream().mapToDouble(Timing.Sample::garbage));
        double peerNanos = Timing.median(peer.stream().mapToDouble(Timing.Sample::nanos));
        System.out.printf(
                Locale.ROOT,
                "| %s | %.1f | %.2f | %s | %.1f | %.2f |%n",
                row.label,
                nanos,
                garbage,
                row.peerLabel,
                peerNanos,
                nanos / peerNanos);
    }

    private static List<Row> rows(String objfw) {
        Map<String, String> operations = new LinkedHashMap<>();
        operations.put("retain + release", "retainRelease");
        operations.put("weak load + release", "weakLoad");
        operations.put("storeWeak, only slot", "storeWeak");
        operations.put("storeWeak, second slot", "storeSecondWeak");
        operations.put("alloc + dealloc", "allocDealloc");
        operations.put("retain + autorelease + drain", "autoreleaseDrain");

        List<Row> rows = new ArrayList<>();
        rows.add(new Row("retain + release", own("retainRelease", 1), "CAS loops", jmh("Peers.casLoops", 1)));
        rows.add(new Row("retain + release", own("retainRelease", 1), "Netty", jmh("Peers.netty", 1)));
        operations.forEach(
                (label, method) -> rows.add(new Row(label, own(method, 1), "ObjFW", new Timing.ObjFw(objfw, method))));
        rows.add(new Row("swing across overflow and borrow", own("swingAcross", 1), "inline", own("swingInline", 1)));
        operations.forEach((label, method) ->
                rows.add(new Row("separate: " + label, own(method, 2), "one thread", own(method, 1))));

        Timing contended = jmh("SharedObject.retainRelease", 2);
        rows.add(new Row("shared: retain + release", contended, "CAS loops", jmh("Peers.casLoops", 2)));
        rows.add(new Row("shared: retain + release", contended, "Netty", jmh("Peers.netty", 2)));
        rows.add(new Row(
                "shared: weak load + release", jmh("SharedObject.weakLoad", 2), "one thread", own("weakLoad", 1)));

        for (boolean shuffled : List.of(false, true)) {
            String order = shuffled ? "1,000,000 shuffled: " : "1,000,000 in order: ";
            rows.add(population(order + "weak load + release", "weakLoad", shuffled));
            rows.add(population(order + "replace an object", "replace", shuffled));
        }
        return rows;
    }

    private static Row population(String label, String method, boolean shuffled) {
        String benchmark = "Population." + method;
        Timing large = new Timing.Jmh(benchmark, 1, Map.of("size", "1000000", "shuffled", "" + shuffled));
        Timing small = new Timing.Jmh(benchmark, 1, Map.of("size", "100000", "shuffled", "" + shuffled));
        return new Row(label, large, "100,000", small);
    }

    private static Timing own(String method, int threads) {
        return jmh("Operations." + method, threads);
    }

    private static Timing jmh(String benchmark, int threads) {
        return new Timing.Jmh(benchmark, threads, Map.of());
    }
}
