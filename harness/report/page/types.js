"use strict";
/**
 * The parts of results.json that the page reads.
 *
 * @typedef {"Pass" | "Fail" | "Crash" | "Timeout" | "Unsupported" | "Skip" | "Flake"} Status
 * @typedef {"hardware" | "manual" | "host" | "model"} Origin
 *
 * @typedef {object} Mismatch
 * @property {string} mode
 * @property {number} row
 * @property {Record<string, string>} inputs a hex word for each place
 * @property {string} output
 * @property {string} [type]
 * @property {string} expected
 * @property {string} actual
 * @property {string} [expected_as] what the bits mean
 * @property {string} [actual_as]
 * @property {string} [left_out] bits that were not compared
 * @property {string} origin
 *
 * @typedef {object} Case
 * @property {string} name
 * @property {Status} status
 * @property {"known" | "changed" | "fixed"} [baseline]
 * @property {string} [opcode]
 * @property {string} [isa]
 * @property {string} [file]
 * @property {string} [code]
 * @property {string} [message]
 * @property {string} [rerun] a command line
 * @property {Partial<Record<Origin, number>>} [values]
 * @property {number} [bits_left_out]
 * @property {number} [values_left_out]
 * @property {number} [wrong]
 * @property {Mismatch[]} [mismatches]
 *
 * @typedef {object} Counterexample it has either a message or the values
 * @property {string} instruction
 * @property {string} mode
 * @property {string} [message]
 * @property {string[]} [inputs]
 * @property {string} [expected]
 * @property {string} [actual]
 *
 * @typedef {object} Lowering
 * @property {string} name
 * @property {string} [description]
 * @property {"exact" | "partly" | "wrong" | "unavailable"} verdict
 * @property {string} mode_bits values of MODE that agree in these are one class
 * @property {number} modes_tried
 * @property {string[]} exact_modes
 * @property {Counterexample} [counterexample]
 *
 * @typedef {object} Run
 * @property {string} wavecheck
 * @property {string} started
 * @property {number} seconds
 * @property {string} backend
 * @property {string} device
 * @property {string} driver
 * @property {{version: string, subgroup_size?: number}} [vulkan]
 * @property {string} [settings]
 * @property {{index: number, count: number}} [shard]
 * @property {string[]} problems why it is incomplete
 * @property {{missing: string[]}} [baseline]
 * @property {{measured_subgroup_size?: number, lowerings?: Lowering[]}} [profile]
 * @property {Case[]} cases
 */
