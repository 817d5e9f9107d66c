#pragma once

// Does the plainest things with each class, and fails if one goes wrong: that is far likelier a slip in the set-up than
// a defect. It also gets the runtime's lazy initialization done, which would otherwise fill every schedule.
void wiring_check(void);
