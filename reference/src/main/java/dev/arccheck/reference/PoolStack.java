package dev.arccheck.reference;

import dev.arccheck.spec.Architecture;
import dev.arccheck.spec.runtime.ArcRuntime;
import dev.arccheck.spec.runtime.Fault;
import dev.arccheck.spec.runtime.PoolState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread's autorelease pools: a stack of cells in linked pages, which no other thread touches. */
final class PoolStack {
    /** The token of a pool that was pushed when the thread had no page. */
    private static final long PLACEHOLDER = 1;

    final ParkedObject parked = new ParkedObject();

    private final Dialect dialect;
    private final Architecture architecture;
    private final ArcRuntime arc;

    private boolean placeholder;
    private @Nullable PoolPage hot;

    /** Freed pages, linked by child. Each comes back at a new address, so a token into a freed page stays bad. */
    private @Nullable PoolPage spare;

    private long lastPageAddress;

    PoolStack(Dialect dialect, Architecture architecture, ArcRuntime arc) {
        this.dialect = dialect;
        this.architecture = architecture;
        this.arc = arc;
    }

    long push() {
        if (hot == null && !placeholder) {
            placeholder = true;
            return PLACEHOLDER;
        }
        return pageWithRoom().add(PoolPage.BOUNDARY);
    }

    void add(long object) {
        PoolPage page = pageWithRoom();
        if (!dialect.coalesces() || !page.coalesce(object, architecture.autoreleasesPerCell())) {
            page.add(object);
        }
    }

    void pop(long token) {
        releaseAllParked();
        if (token == PLACEHOLDER) {
            popEverything();
            return;
        }
        PoolPage page = pageOf(token);
        int index = PoolPage.indexOf(token);
        boolean bottom = index == 0 && page.parent == null;
        if (page.cell(index) != PoolPage.BOUNDARY && !bottom) {
            throw Fault.abort("invalid or prematurely freed autorelease pool");
        }
        popTo(page, index);
    }

    /** Drains what is left, with a pool in place or not, and frees every page. */
    void exit() {
        placeholder = false;
        releaseAllParked();
        popEverything();
        hot = null;
        spare = null;
    }

    private void popEverything() {
        placeholder = false;
        if (hot != null) {
            popTo(firstPage(hot), 0);
        }
    }

    /** A release can run a dealloc that adds cells, so the top is looked up afresh each time. */
    private void popTo(PoolPage page, int index) {
        while (page.used() > index || parked.object != ArcRuntime.NIL) {
            // What a dealloc parks waits until the pages have been drained.
            long cell = page.used() > index ? topPage().removeTop() : parked.take();
            if (cell != PoolPage.BOUNDARY) {
                for (int left = PoolPage.autoreleasesOf(cell); left > 0; left--) {
                    arc.release(PoolPage.objectOf(cell));
                }
            }
        }
        hot = page;
        // Hysteresis: a page that is likely to fill again keeps one child.
        freeDescendants(page.child == null || page.isLessThanHalfFull() ? page : page.child);
    }

    private void releaseAllParked() {
        while (parked.object != ArcRuntime.NIL) {
            arc.release(parked.take());
        }
    }

    /** Steps back over empty pages. */
    private PoolPage topPage() {
        PoolPage page = Objects.requireNonNull(hot);
        while (page.used() == 0) {
            page = Objects.requireNonNull(page.parent);
            hot = page;
        }
        return page;
    }

    private PoolPage pageWithRoom() {
        PoolPage page = hot;
        if (page != null && !page.isFull()) {
            return page;
        }
        page = page != null && page.child != null ? page.child : allocatePage(page);
        hot = page;
        if (placeholder) {
            placeholder = false;
            page.add(PoolPage.BOUNDARY);
        }
        return page;
    }

    /** The pages past the hot one are empty, so a token into one of them is as bad as a token into a freed page. */
    private PoolPage pageOf(long token) {
        for (PoolPage page = hot; page != null; page = page.parent) {
            if (page.contains(token)) {
                return page;
            }
        }
        throw Fault.abort("invalid or prematurely freed autorelease pool page");
    }

    private static PoolPage firstPage(PoolPage page) {
        while (page.parent != null) {
            page = page.parent;
        }
        return page;
    }

    private PoolPage allocatePage(@Nullable PoolPage parent) {
        PoolPage page = spare != null ? spare : new PoolPage(architecture.poolPageCells());
        spare = page.child;
        lastPageAddress += PoolPage.BYTES;
        page.address = lastPageAddress;
        page.parent = parent;
        page.child = null;
        if (parent != null) {
            parent.child = page;
        }
        return page;
    }

    private void freeDescendants(PoolPage page) {
        while (page.child != null) {
            PoolPage freed = page.child;
            page.child = freed.child;
            freed.child = spare;
            spare = freed;
        }
    }

    PoolState describe() {
        int pages = 0;
        long cells = 0;
        List<PoolState.Cell> top = new ArrayList<>();
        if (hot != null) {
            for (PoolPage page = firstPage(hot); page != null; page = page.child) {
                pages++;
                cells += page.used();
            }
            for (int index = Math.max(0, hot.used() - PoolState.TOP); index < hot.used(); index++) {
                long cell = hot.cell(index);
                top.add(new PoolState.Cell(PoolPage.objectOf(cell), PoolPage.autoreleasesOf(cell)));
            }
        }
        return new PoolState(placeholder, pages, cells, top, parked.object);
    }
}
