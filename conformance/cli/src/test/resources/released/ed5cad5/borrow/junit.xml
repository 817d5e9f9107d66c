<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by arccheck. -->
<testsuite name="arccheck defect:borrow-loses-count-x86_64" tests="54" failures="1" errors="0" skipped="5" time="3.102">
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="trace.expectation"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="run.no-crash"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="run.no-hang"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="lock.owner"><skipped message="not exercised"></skipped></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="memory.no-use-after-free"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="memory.no-leak"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="life.not-early"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="life.not-late"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="life.once"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="call.returns-argument"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="weak.load"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="weak.nil-after-dealloc"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="weak.store"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="weak.store-dying"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="strong.value"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="pool.holds"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="pool.drains"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="assoc.value"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="assoc.holds"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="assoc.releases"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="assoc.copy"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="class.destructors"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="class.custom-rr"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="property.value"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="property.copy"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="property.struct"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="block.copy"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="block.capture"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="race.linearizable"><skipped message="not exercised"></skipped></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="order.dealloc"><skipped message="not exercised"></skipped></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="order.data-race"><skipped message="not exercised"></skipped></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="count.exact"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="count.try-retain"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="count.overrelease"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="dealloc.order"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="weak.raw-slot"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="weak.refusal"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="weak.error"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="pool.order"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="pool.placeholder"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="pool.bad-pop"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="return.hand-off"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="assoc.forbidden"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="class.initialize"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="count.inline"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="count.transcription"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="count.borrow"><failure message="A release that finds extra_rc empty takes RC_HALF from the side table and leaves RC_HALF - 1 inline.">FAILED count.borrow: A release that finds extra_rc empty takes RC_HALF from the side table and leaves RC_HALF - 1 inline.

      1  alloc a
      2  retain a x256
  &gt;   3  release a x129

  expected  a: extra_rc 127, side count 0, has_sidetable_rc
  actual    a: extra_rc 126, side count 0, has_sidetable_rc
  hint      The decrement is part of the borrow. Only 951.1 clears has_sidetable_rc when the record empties.
  replay    ./arccheck replay defect:borrow-loses-count-x86_64 borrow/failures/count.borrow-1d5b9f89.trace</failure></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="count.raw"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="isa.flags"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="class.change"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="weak.entry"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="weak.table"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="pool.pages"></testcase>
  <testcase classname="arccheck.defect:borrow-loses-count-x86_64" name="pool.coalescing"><skipped message="not exercised"></skipped></testcase>
</testsuite>
