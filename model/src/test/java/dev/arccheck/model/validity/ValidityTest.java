package dev.arccheck.model.validity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.arccheck.model.Needs;
import dev.arccheck.model.ValidTrace;
import dev.arccheck.spec.Claim;
import dev.arccheck.spec.Level;
import dev.arccheck.spec.runtime.Capability;
import dev.arccheck.spec.trace.InvalidTraceException;
import dev.arccheck.spec.trace.Limits;
import dev.arccheck.spec.trace.TraceParser;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every trace here starts with two objects, a and b. */
class ValidityTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "push p; autorelease a; retain a; pop p; release a",
                "push p; autorelease a; unsafeClaimAutoreleasedReturnValue a; retain a",
                "push p; retainAutorelease a; retainAutoreleasedReturnValue a; release a x2; retain a",
                "push p; initWeak w a; loadWeak w; retainAutoreleasedReturnValue a; release a x2; retain a",
                "push p; setAssociated a k b retain; getAssociated a k; retainAutoreleasedReturnValue b; release a; release b x2; retain b",
                "setAssociated a k b retain; release b; retain b",
                "onDealloc a { retain a; retainCount a; release a; release b }; release a",
                "initWeak w a; loadWeakRetained w; release a x2",
                "initWeak w nil; initWeak w a; destroyWeak w; initWeak w b",
                "push p; pop p; push p",
                "onDealloc a { alloc c }; push p; autorelease a; pop p; release c",
                "onDealloc a { autorelease b; initWeak w b }; push p; autorelease a; pop p",
                "parallel { thread { push p; alloc c; autorelease c; initWeak w c; pop p } }; expect dead c",
                "parallel { thread { retain a; release a }; thread { initWeak w a } }; release a",
                "initWeak w a; parallel { thread { loadWeakRetained w; releaseLoaded }; thread { release a } }",
                "retain a; parallel { thread { initWeak w a; release a }; thread { release a } }",
                "parallel { thread { setAssociated a k b retain }; thread { push p; getAssociated a k; pop p } }"
            })
    void admits(String steps) {
        assertThat(check(steps).level()).isEqualTo(Level.ARC);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            # names
            retain c                                        | no object named c
            retain A                                        | did you mean 'a'?
            alloc a                                         | already an object named a
            repeat 2 { alloc c }                            | write c[i]
            onDealloc a { alloc c }; literal c              | already an object named c
            initWeak a b                                    | a is the name of an object, but a slot belongs here
            onDealloc a { release c }                       | nothing in the trace makes c
            onDealloc a { onDealloc c { } }                 | nothing in the trace makes c
            retain a => c                                   | nothing in the trace makes c
            initWeak w a => w                               | w is the name of a slot
            # references
            release a x2                                    | only 1 are certainly the trace's
            release a; retain a                             | a is dead here
            push p; autorelease a; release a                | only 0 are certainly the trace's
            push p; autorelease a; pop p; retain a          | a is dead here
            setAssociated a k b assign; release b; retain b | b is dead here
            push p; autoreleaseReturnValue a; unsafeClaimAutoreleasedReturnValue a; retain a | a may be dead here
            push p; retainAutoreleaseReturnValue a; retainAutoreleasedReturnValue a; release a x2; retain a | a may be dead here
            initWeak w a; moveWeak x w; loadWeakRetained w; release a x2                     | only 1 are
            setAssociated a k b retainNonatomic; release b; push p; getAssociated a k; release a; retain b | b may be dead
            # dealloc
            onDealloc a { release a }; release a            | this is an overrelease
            onDealloc a { retainAutorelease a }; release a  | the pool would release freed memory
            onDealloc a { storeStrong v a }; release a      | would dangle
            onDealloc a { }; onDealloc a { }                | already has an onDealloc block
            literal s; onDealloc s { }                      | s never dies
            onDealloc b { retain a }; onDealloc a { release b }; release a                   | a may be dead here
            onDealloc a { retain b }; push p; autorelease b; autorelease a; pop p            | b may be dead here
            onDealloc a { literal s }; push p; autorelease a; pop p                          | make s before this block
            onDealloc a { alloc c }; onDealloc b { expect live c }; push p; autorelease a; autorelease b; pop p | c may not exist yet
            # slots
            loadWeakRetained w                              | slot w is not initialized
            initWeak w a; destroyWeak w; storeWeak w a      | slot w is not initialized
            initWeak w a; initWeak w b                      | initialized already
            initWeak w a; copyWeak w w                      | another slot than the source
            initWeak w a; overwriteWeak w b                 | write 'misuse'
            # pools
            pop p                                           | pool p is not open here
            push p; push q; pop p; pop q                    | pool q is not open here
            push p; push p                                  | may still be open
            onDealloc a { push p }; push p; autorelease a; pop p                             | may still be open
            push p; onDealloc a { pop p }; release a        | pushed by another block
            onDealloc a { exitThread }; release a           | cannot stand inside a callback
            onDealloc a { retainAutoreleasedReturnValue b }; push p; autorelease a; pop p    | with no partner
            # classes and presets
            getIvar a strong                                | a has no ivars
            onDealloc a { setIvar b strong nil }            | b has no ivars
            setClass a ivars                                | can involve only the traits
            tagged t; setClass t raw                        | only an allocated object
            onInitialize a { }                              | alloc a uninitialized
            alloc c uninitialized; onInitialize c { release c }                              | gives up the reference
            alloc c uninitialized; onInitialize c { }; setClass c                            | could leave unrun
            storeStrong v a; presetCount a 5                | every reference to a
            presetCount a 2305843009213693952               | allocated as raw
            literal s; presetCount s 5                      | only an allocated object
            onDealloc a { presetCount b 2 }                 | cannot stand inside a callback
            # misuse
            misuse retain a                                 | defines no misuse of retain
            misuse release a                                | only inside the object's own dealloc
            misuse setAssociated a k b retain               | not being deallocated
            push p; misuse pop p                            | no longer open
            push p; pop p; misuse pop p; retain a           | nothing can follow a bad pop
            push p; pop p; parallel { thread { } }; misuse pop p                             | no parallel block
            # threads
            parallel { }                                    | 1 to 4 threads
            parallel { thread { } }; parallel { thread { } }                                 | at most one parallel block
            parallel { thread { repeat 8193 { retain a } } } | limit of 8192 steps
            parallel { thread { retain a x16385 } }         | limit of 16384 calls
            initWeak w a; loadWeakRetained w; releaseLoaded                                  | belongs in a thread
            initWeak w a; parallel { thread { loadWeakRetained w x2; releaseLoaded } }       | just after one
            initWeak w a; parallel { thread { loadWeakRetained w }; thread { releaseLoaded } } | just after one
            parallel { thread { release a }; thread { release a } }                          | a may be dead here
            parallel { thread { retain a }; thread { release a } }                           | may still need
            parallel { thread { retain a }; thread { autorelease a } }                       | may still need
            parallel { thread { autorelease a }; thread { retain a } }                       | a may be dead here
            parallel { thread { push p; autorelease a; pop p; retain a } }                   | a may be dead here
            parallel { thread { initWeak w a }; thread { loadWeakRetained w } }              | may not be initialized
            initWeak w a; parallel { thread { loadWeakRetained w }; thread { destroyWeak w } } | may be in use
            parallel { thread { storeStrong v a }; thread { storeStrong v b } }              | races with another
            parallel { thread { setAssociated a k b retainNonatomic }; thread { getAssociated a k } } | races with another
            # properties, blocks and destructors
            setProperty a b retain                          | has no ivars
            alloc c ivars; setProperty c b assign           | needs no runtime
            alloc c ivars; getProperty c assign             | needs no runtime
            alloc c ivars; parallel { thread { setProperty c b retain }; thread { getProperty c retainNonatomic } } | races with another
            alloc c ivars; parallel { thread { setProperty c b retain }; thread { getIvar c strong } }              | races with another
            blockCopy a                                     | is no block
            stackBlock c a; storeStrong v c                 | copy it first
            stackBlock c a; release a; blockCopy c          | a is dead here
            stackBlock c a; stackBlock d c; blockCopy c     | copy that one first
            stackBlock c a; parallel { thread { retain c }; thread { blockCopy c } } | while another uses it [on-stack]
            stackBlock c a; parallel { thread { blockCopy c }; thread { retain c } } | c may be dead here
            stackBlock c a; onDealloc b { blockCopy c }; release b              | cannot leave the stack inside a callback
            stackBlock c a; blockCopy c; onDealloc c { retain c }; release c    | is being disposed of
            byref c; stackBlock d c; release c; blockCopy d | the scope of c has ended
            byref c; initWeak w c                           | can only be captured and released
            byref c; onDealloc a { setAssociated c k b assign }                 | cannot have associations
            alloc c custom customRetain                     | no other trait that overrides
            onDestruct a { }                                | alloc a destructor
            alloc c ivars; onDestruct c { getIvar c strong }; release c         | may be gone
            alloc c ivars; setIvar c strong a; release a; onDestruct c { retain a }; release c | a may be dead
            # limits
            repeat 17 { retain a x16777216 }                | limit of 268435456 calls
            """)
    void refuses(String steps, String reason) {
        assertThatThrownBy(() -> check(steps))
                .isInstanceOf(InvalidTraceException.class)
                .hasMessageContaining(reason);
    }

    /** The retain of c runs its +initialize in the middle of the store. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "onInitialize c { storeStrong v b }; storeStrong v c",
                "storeStrong v b; onInitialize c { loadStrong v }; storeStrong v c",
                "onInitialize c { storeStrong v nil }; storeStrong v c",
                "onInitialize c { setIvar o strong b }; setIvar o strong c",
                "onInitialize c { getIvar o strong }; setIvar o strong c",
                // By way of a dealloc, or of another +initialize
                "onDealloc a { loadStrong v }; onInitialize c { release a }; storeStrong v c",
                "alloc d uninitialized; onInitialize d { loadStrong v }; onInitialize c { retain d }; storeStrong v c",
                // With the store in a block
                "onInitialize c { loadStrong v }; onDealloc a { storeStrong v c }; release a",
                "onInitialize c { loadStrong v }; onDealloc a { storeStrong v c }; push p; autorelease a; pop p",
                "alloc d uninitialized; retain a; onInitialize c { release a }; onInitialize d { storeStrong v c }"
                        + "; onDealloc a { loadStrong v }; release a; retain d",
                // A hand-off sends no message, so +initialize is still to come
                "onInitialize c { loadStrong v }; push p; retainAutoreleaseReturnValue c"
                        + "; unsafeClaimAutoreleasedReturnValue c; storeStrong v c"
            })
    void refusesAUseOfACellDuringAStoreToIt(String steps) {
        assertThatThrownBy(() -> check("alloc o ivars; alloc c uninitialized; " + steps))
                .isInstanceOf(InvalidTraceException.class)
                .hasMessageContaining("+initialize")
                .hasMessageContaining("this variable or ivar");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "onInitialize c { storeStrong u b }; storeStrong v c",
                "onInitialize c { storeStrong v c }; retain c",
                "onInitialize c { getIvar o unretained; getIvar o weak }; setIvar o strong c",
                "onInitialize c { getIvar o unretained }; setIvar o unretained c",
                "onInitialize c { setAssociated a k b retain }; setAssociated a k c retain",
                "onInitialize c { loadStrong v }; retain c; storeStrong v c",
                "onInitialize c { loadStrong v }; storeStrong u c; storeStrong v c",
                "onInitialize c { loadStrong v }; setIvar o strong c; storeStrong v c",
                "onInitialize c { loadStrong v }; setAssociated a k c copy; storeStrong v c",
                "onInitialize c { loadStrong v }; push p; retainAutorelease c; storeStrong v c"
            })
    void admitsAStoreThatInitializeCannotDisturb(String steps) {
        assertThat(check("alloc o ivars; alloc c uninitialized; " + steps).level())
                .isEqualTo(Level.OBJC4);
    }

    @Test
    void aRefusalInsideABlockNamesItsOwnLine() {
        String steps = "onDealloc a {\n retain b\n release b x3\n}\nrelease a";

        assertThat(catchThrowableOfType(InvalidTraceException.class, () -> check(steps))
                        .line())
                .isEqualTo(3);
    }

    @Test
    void deallocsNestUpToTheLimit() throws Exception {
        String chain = "alloc c[0]; repeat %d { alloc c[i+1]; setAssociated c[i] k c[i+1] retain; release c[i+1] }"
                + "; release c[0]";

        assertThat(onDeepStack(chain.formatted(Limits.CASCADE - 1)).level()).isEqualTo(Level.ARC);
        assertThatThrownBy(() -> onDeepStack(chain.formatted(Limits.CASCADE))).hasMessageContaining("nest deeper");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "onDealloc a { misuse release a }; release a",
                "onDealloc a { retain a }; release a",
                "alloc c refusesWeak",
                "setAssociated a null b retain",
                "removeAssociated nil",
                "setAssociated a k a retain; release a; removeAssociated a",
                "setAssociated a k b assign; parallel { thread { setAssociated a k b retain }; thread { getAssociated a k } }",
                "parallel { thread { removeAssociated a }; thread { getAssociated a k } }",
                "parallel { thread { setAssociated a k b retainNonatomic }; thread { setAssociated a k a copyNonatomic } }",
                "parallel { thread { setAssociated a k nil assign }; thread { setAssociated a k b retain } }",
                "setAssociated a k b retain; parallel { thread { setAssociated a k nil assign }; thread { getAssociated a k } }",
                "parallel { thread { removeAssociated a }; thread { setAssociated a k b retain } }",
                "alloc c uninitialized; onInitialize c { retain a }",
                "alloc c uninitialized; onInitialize c { alloc d }; retain c; release d",
                "alloc c uninitialized; push p; onInitialize c { alloc d; autorelease d }",
                "alloc c raw; presetCount c 2305843009213693952"
            })
    void whatOnlyObjc4DefinesNeedsThatLevel(String steps) {
        assertThat(check(steps).level()).isEqualTo(Level.OBJC4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "parallel { thread { setAssociated a k b retain }; thread { setAssociated a k a copy } }",
                "parallel { thread { setAssociated a k b assign }; thread { setAssociated b k a retainNonatomic } }"
            })
    void setsThatAreAtomicOrOnDifferentOwnersRaceAtEveryLevel(String steps) {
        assertThat(check(steps).level()).isEqualTo(Level.ARC);
    }

    @Test
    void anInitializeThatSharesNothingNeedsNoSuchLevel() {
        assertThat(check("alloc c uninitialized; onInitialize c { alloc d; initWeak w d; release d }; initWeak x c")
                        .level())
                .isEqualTo(Level.ARC);
    }

    @Test
    void onlyAThreadsExitDrainsWhatHadNoPool() {
        assertThat(check("push p; autorelease a").drainsAtExit()).isFalse();
        assertThat(check("autorelease a").unmetBy(Claim.arc(), Set.of(Capability.POOLS)))
                .contains("thread-exit");
        assertThat(check("push p; parallel { thread { autorelease a } }").drainsAtExit())
                .isTrue();
    }

    private static Needs onDeepStack(String steps) throws Exception {
        FutureTask<Needs> task = new FutureTask<>(() -> check(steps));
        new Thread(null, task, "deep", 32L << 20).start();
        return task.get();
    }

    private static Needs check(String steps) {
        return ValidTrace.of(TraceParser.parse("alloc a; alloc b; " + steps)).needs();
    }
}
