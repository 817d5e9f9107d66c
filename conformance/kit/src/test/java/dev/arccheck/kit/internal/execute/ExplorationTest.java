package dev.arccheck.kit.internal.execute;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplorationTest {
    private static Exploration pausedAt(String where) {
        return new Exploration(1, List.of(new Exploration.Switch(1, 1, where)), null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rc::retain+0x4 (rc.cc:2)    | rc::release+0x4 (rc.cc:9) | true
            rc::retain+0x4 (rc.cc:2)    | rc::retain+0x1c           | false
            Counted.retain:7 < Api.a:1  | Counted.retain:9, waiting | false
            Counted.retain:7            | Counted.release:7         | true
            """)
    void switchesAreToldApartByTheirFunctions(String one, String other, boolean elsewhere) {
        assertThat(pausedAt(one).switchesElsewhereThan(pausedAt(other))).isEqualTo(elsewhere);
    }
}
