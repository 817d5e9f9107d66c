package dev.arccheck.model.exact;

import static dev.arccheck.spec.runtime.ArcRuntime.NIL;

import dev.arccheck.model.Undecided;
import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.runtime.Fault;
import dev.arccheck.spec.runtime.PoolState;
import dev.arccheck.spec.runtime.PoolState.Cell;
import dev.arccheck.spec.runtime.ThreadContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** One thread's autorelease pools, as a list of pages of cells. */
final class PoolStack implements ThreadContext {
    private static final long PLACEHOLDER = 1;
    private static final long FIRST_TOKEN = 2;
    private static final int LOOK_BACK = 4;
    private static final Cell BOUNDARY = new Cell(NIL, 1);

    /** A returning call parks an object without sending it autorelease. */
    record Parked(long object, boolean wasSentAutorelease) {
        static final Parked NONE = new Parked(NIL, true);
    }

    private record Position(List<Cell> page, int depth, int cell) {}

    private final List<List<Cell>> pages = new ArrayList<>();
    private final List<Position> tokens = new ArrayList<>();
    private final Architecture architecture;
    private final Dialect dialect;
    private final Environment environment;
    private int hot;
    private boolean placeholder;

    /** Whether a returning call has left its reference for the accepting call that comes next. */
    boolean handedOff;

    /** The latest autorelease, in a profile that parks it. */
    Parked parked = Parked.NONE;

    /** Whether the parked object is being sent a real autorelease, which must not park it again. */
    boolean isUnparking;

    PoolStack(Architecture architecture, Dialect dialect, Environment environment) {
        this.architecture = architecture;
        this.dialect = dialect;
        this.environment = environment;
    }

    long push() {
        if (pages.isEmpty() && !placeholder) {
            placeholder = true;
            return PLACEHOLDER;
        }
        List<Cell> page = pageWithRoom();
        tokens.add(new Position(page, hot, page.size()));
        page.add(BOUNDARY);
        return FIRST_TOKEN + tokens.size() - 1;
    }

    void add(long object) {
        List<Cell> page = pageWithRoom();
        int oldest = dialect.coalesces() ? Math.max(1, page.size() - LOOK_BACK) : page.size();
        for (int i = page.size() - 1; i >= oldest && !page.get(i).equals(BOUNDARY); i--) {
            if (page.get(i).object() == object && page.get(i).autoreleases() < architecture.autoreleasesPerCell()) {
                page.add(new Cell(object, page.remove(i).autoreleases() + 1));
                environment.crossed(Boundary.COALESCING);
                return;
            }
        }
        page.add(new Cell(object, 1));
    }

    private List<Cell> pageWithRoom() {
        if (pages.isEmpty()) {
            pages.add(new ArrayList<>(placeholder ? List.of(BOUNDARY) : List.of()));
            placeholder = false;
        } else if (pages.get(hot).size() == architecture.poolPageCells()) {
            environment.crossed(Boundary.PAGE_TURN);
            if (++hot == pages.size()) {
                pages.add(new ArrayList<>());
            }
        }
        return pages.get(hot);
    }

    void pop(long token, LongConsumer release) {
        while (parked.object() != NIL) {
            releaseParked(release);
        }
        if (token == PLACEHOLDER && pages.isEmpty()) {
            placeholder = false;
            return;
        }
        Position target =
                token == PLACEHOLDER ? new Position(pages.get(0), 0, 0) : tokens.get((int) (token - FIRST_TOKEN));
        List<Cell> page = target.page();
        checkPop(target);
        while (page.size() > target.cell() || parked.object() != NIL) {
            // What a dealloc parks waits until the pages have been drained.
            if (page.size() <= target.cell()) {
                releaseParked(release);
                continue;
            }
            while (pages.get(hot).isEmpty()) {
                hot--;
            }
            Cell cell = pages.get(hot).remove(pages.get(hot).size() - 1);
            for (int i = 0; i < cell.autoreleases(); i++) {
                release.accept(cell.object());
            }
        }
        hot = target.depth();
        int kept = hot + (page.size() < architecture.poolPageCells() / 2 ? 1 : 2);
        while (pages.size() > kept) {
            pages.remove(pages.size() - 1);
            environment.crossed(Boundary.PAGE_FREED);
        }
    }

    private void releaseParked(LongConsumer release) {
        long object = parked.object();
        parked = Parked.NONE;
        environment.crossed(Boundary.PARKED_RELEASE);
        release.accept(object);
    }

    @SuppressWarnings("ReferenceEquality") // a freed page is not the page that took its place
    private void checkPop(Position target) {
        if (target.depth() >= pages.size() || pages.get(target.depth()) != target.page()) {
            throw new Undecided("the token points into a pool page that was freed");
        }
        boolean first = target.depth() == 0 && target.cell() == 0;
        if (!first
                && !(target.cell() < target.page().size()
                        && target.page().get(target.cell()).equals(BOUNDARY))) {
            throw Fault.abort("bad pop");
        }
    }

    void exit(LongConsumer release) {
        // A thread that exits has lost its placeholder by the time that the parked object is released.
        placeholder &= parked.object() == NIL;
        pop(PLACEHOLDER, release);
        pages.clear();
    }

    PoolState state() {
        List<Cell> page = pages.isEmpty() ? List.of() : pages.get(hot);
        return new PoolState(
                placeholder,
                pages.size(),
                (long) hot * architecture.poolPageCells() + page.size(),
                List.copyOf(page.subList(Math.max(0, page.size() - PoolState.TOP), page.size())),
                parked.object());
    }
}
