package example;

import dev.arccheck.kit.junit.RuntimeConformance;
import dev.arccheck.spec.runtime.Counted;
import dev.arccheck.spec.runtime.RuntimeProvider;
import io.netty.util.AbstractReferenceCounted;
import io.netty.util.IllegalReferenceCountException;
import io.netty.util.ReferenceCounted;

/** It passes. With {@code -Dnetty.version=4.1.31.Final} it finds the race that 4.1.32 mended. */
class NettyTest extends RuntimeConformance {
    @Override
    protected RuntimeProvider provider() {
        return Counted.of(Buffer::new, Buffer::retain, Buffer::release)
                .withCount(Buffer::refCnt)
                .refusingRetainWith(IllegalReferenceCountException.class)
                .refusingReleaseWith(IllegalReferenceCountException.class);
    }

    static final class Buffer extends AbstractReferenceCounted {
        @Override
        protected void deallocate() {}

        @Override
        public ReferenceCounted touch(Object hint) {
            return this;
        }
    }
}
