#include "harness/suite/rows.h"

#include "harness/suite/edge.h"

#include <sys/param.h>

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b) {
    return b ? greatest_common_divisor(b, a % b) : a;
}

/* Steps of the golden ratio spread most evenly. */
static row_walk walk_over(const row_plan *plan, bool per_wave) {
    row_walk walk = {.size = 1};
    for (size_t i = 0; i < plan->column_count; i++)
        if (plan->columns[i].set.count && plan->columns[i].per_wave == per_wave)
            walk.size *= plan->columns[i].set.count;
    walk.stride = (uint64_t)((unsigned __int128)walk.size * 0x9e3779b97f4a7c15 >> 64);
    while (greatest_common_divisor(walk.stride, walk.size) != 1)
        walk.stride++;
    return walk;
}

static uint64_t walk_to(row_walk walk, uint64_t step) {
    return step * walk.stride % walk.size;
}

static uint64_t member(const operand_set *set, size_t index) {
    const uint32_t *words = set->words + index * set->width;
    return words[0] | (set->width > 1 ? (uint64_t)words[1] << 32 : 0);
}

/* What a set does not fill, such as the high half of a packed pair, is another member. */
static uint64_t from_set(const row_column *column, size_t index, random_state *rng) {
    uint64_t value = member(&column->set, index);
    if (column->type < TYPE_PK_I16 || column->type > TYPE_PK_F16)
        return value;
    return (uint16_t)value | member(&column->set, rng_below(rng, column->set.count)) << 16;
}

static uint32_t *store(const row_column *column, uint64_t value, random_state *rng, uint32_t *words) {
    if (column->bits) {
        uint32_t field = ((1U << column->bits) - 1) << column->shift;
        value = (value << column->shift & field) | (rng_next(rng) & ~field);
    }
    for (unsigned i = 0; i < column->dwords; i++) {
        if (i == 2)
            value = edge_value(rng, column->type);
        *words++ = (uint32_t)(value >> 32 * (i % 2));
    }
    return words;
}

/* Three lanes in four are on, so that most rows still test something. */
static uint64_t filler(const row_column *column, random_state *rng) {
    return column->type == TYPE_MASK ? !rng_one_in(rng, 4) : rng_next(rng);
}

static void make_row(const void *context, size_t row, uint32_t *words) {
    const row_plan *plan = context;
    random_state streams[2] = {rng_stream(plan->seed, row), rng_stream(~plan->seed, row / plan->lanes)};
    bool crossed = row < plan->crossed_rows;
    uint64_t digits[2] = {0}, drawn[2][ROWS_MAX_COLUMNS];
    if (crossed) {
        digits[0] = walk_to(plan->combinations, row);
        digits[1] = walk_to(plan->settings, row / plan->rows_per_setting);
    } else {
        isa_type types[ROWS_MAX_COLUMNS];
        unsigned count = 0;
        for (; count < plan->column_count && plan->columns[count].set.count; count++)
            types[count] = plan->columns[count].type;
        edge_operands(&streams[0], types, count, drawn[0]);
        if (plan->settings.size > 1)
            edge_operands(&streams[1], types, count, drawn[1]);
    }
    for (size_t i = 0; i < plan->column_count; i++) {
        const row_column *column = &plan->columns[i];
        random_state *rng = &streams[column->per_wave];
        uint64_t value, members = column->set.count;
        if (!members) {
            value = filler(column, rng);
        } else if (crossed) {
            value = from_set(column, digits[column->per_wave] % members, rng);
            digits[column->per_wave] /= members;
        } else if (column->set_only || rng_one_in(rng, 8)) {
            value = from_set(column, rng_below(rng, members), rng);
        } else {
            value = drawn[column->per_wave][i];
        }
        words = store(column, value, rng, words);
    }
}

static uint64_t waves_for(const row_plan *plan, uint64_t rows) {
    return howmany(rows, plan->lanes);
}

operand_set rows_of(row_plan *plan, uint32_t most_crossed, uint32_t random_rows) {
    plan->settings = walk_over(plan, true);
    plan->combinations = walk_over(plan, false);
    uint64_t most_waves = waves_for(plan, most_crossed);
    uint64_t settings = MAX(1, MIN(plan->settings.size, most_waves));
    uint64_t waves_each = MIN(waves_for(plan, plan->combinations.size), most_waves / settings);
    plan->rows_per_setting = waves_each * plan->lanes;
    plan->crossed_rows = settings * plan->rows_per_setting;

    operand_set rows = {.count = plan->crossed_rows + waves_for(plan, random_rows) * plan->lanes,
                        .make = make_row,
                        .context = plan};
    for (size_t i = 0; i < plan->column_count; i++)
        rows.width += plan->columns[i].dwords;
    return rows;
}
