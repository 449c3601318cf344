#include "experiment.h"

#define FAST EXPERIMENT_TICK
#define SLOW SECOND

static const Unit AMPERE = {"A", "AMP"};
static const Unit HERTZ = {"Hz", "HTZ"};
static const Unit KELVIN = {"K", "KEL"};
static const Unit LITRE_PER_MINUTE = {"l/min", "L2"};
static const Unit MICROAMPERE = {"µA", "B84"};
static const Unit MILLIBAR = {"mbar", "MBR"};
static const Unit PERCENT = {"%", "P1"};
static const Unit TESLA = {"T", "D33"};
static const Unit VOLT = {"V", "VLT"};
static const Unit WATT = {"W", "WTT"};

const Signal WARMING_COLD_PLATE = {"Cryostat/ColdPlateTemperature", KIND_DOUBLE, &KELVIN, FAST, excursion, 4.2, 0.05, 0.005};

/* path, kind, unit, period, shape, base, scale, noise */
const Signal EXPERIMENT[] = {
    {"Cryostat/ColdPlateTemperature", KIND_DOUBLE, &KELVIN, FAST, drift, 4.2, 0.05, 0.005},
    {"Cryostat/BathTemperature", KIND_DOUBLE, &KELVIN, FAST, drift, 4.22, 0.01, 0.002},
    {"Cryostat/DetectorTemperature", KIND_DOUBLE, &KELVIN, FAST, drift, 30, 0.2, 0.02},
    {"Cryostat/InnerShieldTemperature", KIND_DOUBLE, &KELVIN, FAST, drift, 41, 0.8, 0.05},
    {"Cryostat/OuterShieldTemperature", KIND_DOUBLE, &KELVIN, FAST, drift, 78, 1.5, 0.1},
    {"Cryostat/VesselTemperature", KIND_DOUBLE, &KELVIN, SLOW, drift, 293, 0.6, 0.03},
    {"Cryostat/TransferLineTemperature", KIND_DOUBLE, &KELVIN, FAST, refilling, 85, -79, 0.2},
    {"Cryostat/HeliumLevel", KIND_DOUBLE, &PERCENT, SLOW, helium_level, 45, 45, 0.1},
    {"Cryostat/NitrogenLevel", KIND_DOUBLE, &PERCENT, SLOW, drift, 72, 6, 0.1},
    {"Cryostat/BathPressure", KIND_DOUBLE, &MILLIBAR, FAST, refilling, 1030, 85, 0.8},
    {"Cryostat/BoilOffFlow", KIND_DOUBLE, &LITRE_PER_MINUTE, FAST, refilling, 12, 55, 0.3},
    {"Cryostat/HeaterPower", KIND_DOUBLE, &WATT, FAST, drift, 1.5, 0.4, 0.01},
    {"Cryostat/FillValveOpen", KIND_BOOLEAN, NULL, SLOW, refilling, 0, 1, 0},
    {"Cryostat/VentValveOpen", KIND_BOOLEAN, NULL, SLOW, refilling, 1, -1, 0},
    {"Cryostat/Heartbeat", KIND_COUNTER, NULL, SLOW, seconds_count, 0, 1, 0},

    {"Magnets/State", KIND_STATE, NULL, SLOW, magnet_state, 0, 1, 0},
    {"Magnets/Source/Current", KIND_DOUBLE, &AMPERE, FAST, magnet_field, 0, 310, 0.01},
    {"Magnets/Source/Field", KIND_DOUBLE, &TESLA, FAST, magnet_field, 0, 3.6, 0.0002},
    {"Magnets/Source/Voltage", KIND_DOUBLE, &VOLT, FAST, magnet_ramp, 0, 2.4, 0.005},
    {"Magnets/Source/CoilTemperature", KIND_DOUBLE, &KELVIN, FAST, magnet_field, 4.3, 0.15, 0.004},
    {"Magnets/Source/LeadTemperature", KIND_DOUBLE, &KELVIN, SLOW, magnet_field, 52, 9, 0.1},
    {"Magnets/Pinch/Current", KIND_DOUBLE, &AMPERE, FAST, magnet_field, 0, 87, 0.01},
    {"Magnets/Pinch/Field", KIND_DOUBLE, &TESLA, FAST, magnet_field, 0, 6, 0.0002},
    {"Magnets/Pinch/Voltage", KIND_DOUBLE, &VOLT, FAST, magnet_ramp, 0, 4.1, 0.005},
    {"Magnets/Pinch/CoilTemperature", KIND_DOUBLE, &KELVIN, FAST, magnet_field, 4.3, 0.15, 0.004},
    {"Magnets/Pinch/LeadTemperature", KIND_DOUBLE, &KELVIN, SLOW, magnet_field, 52, 9, 0.1},
    {"Magnets/Detector/Current", KIND_DOUBLE, &AMPERE, FAST, magnet_field, 0, 56, 0.01},
    {"Magnets/Detector/Field", KIND_DOUBLE, &TESLA, FAST, magnet_field, 0, 3.5, 0.0002},
    {"Magnets/Detector/Voltage", KIND_DOUBLE, &VOLT, FAST, magnet_ramp, 0, 1.8, 0.005},
    {"Magnets/Detector/CoilTemperature", KIND_DOUBLE, &KELVIN, FAST, magnet_field, 4.3, 0.15, 0.004},
    {"Magnets/Detector/LeadTemperature", KIND_DOUBLE, &KELVIN, SLOW, magnet_field, 52, 9, 0.1},

    {"Vacuum/SourcePressure", KIND_DOUBLE, &MILLIBAR, FAST, gas_burst, 3e-6, 2e-5, 5e-8},
    {"Vacuum/BeamLinePressure", KIND_DOUBLE, &MILLIBAR, FAST, gas_burst, 4e-9, 9e-9, 8e-11},
    {"Vacuum/SpectrometerPressure", KIND_DOUBLE, &MILLIBAR, FAST, drift, 2e-11, 3e-12, 4e-13},
    {"Vacuum/DetectorPressure", KIND_DOUBLE, &MILLIBAR, FAST, drift, 8e-10, 1e-10, 1e-11},
    {"Vacuum/InsulationPressure", KIND_DOUBLE, &MILLIBAR, FAST, refilling, 2e-6, -8e-7, 2e-8},
    {"Vacuum/ForelinePressure", KIND_DOUBLE, &MILLIBAR, FAST, gas_burst, 0.02, 0.03, 0.0004},
    {"Vacuum/Pump1/Speed", KIND_DOUBLE, &HERTZ, SLOW, gas_burst, 820, -4, 0.3},
    {"Vacuum/Pump1/Power", KIND_DOUBLE, &WATT, SLOW, gas_burst, 41, 25, 0.5},
    {"Vacuum/Pump2/Speed", KIND_DOUBLE, &HERTZ, SLOW, gas_burst, 1000, -4, 0.3},
    {"Vacuum/Pump2/Power", KIND_DOUBLE, &WATT, SLOW, gas_burst, 50, 25, 0.5},
    {"Vacuum/GateValveOpen", KIND_BOOLEAN, NULL, SLOW, beam_on, 0, 1, 0},
    {"Vacuum/BypassValveOpen", KIND_BOOLEAN, NULL, SLOW, beam_on, 1, -1, 0},

    {"HighVoltage/Main/Voltage", KIND_DOUBLE, &VOLT, FAST, drift, -18600, 0.05, 0.01},
    {"HighVoltage/Main/Current", KIND_DOUBLE, &MICROAMPERE, SLOW, drift, 42, 0.42, 0.042},
    {"HighVoltage/InnerElectrode/Voltage", KIND_DOUBLE, &VOLT, FAST, drift, -18400, 0.08, 0.02},
    {"HighVoltage/InnerElectrode/Current", KIND_DOUBLE, &MICROAMPERE, SLOW, drift, 11, 0.11, 0.011},
    {"HighVoltage/PostAcceleration/Voltage", KIND_DOUBLE, &VOLT, FAST, drift, 10000, 0.5, 0.1},
    {"HighVoltage/PostAcceleration/Current", KIND_DOUBLE, &MICROAMPERE, SLOW, drift, 6.5, 0.065, 0.0065},
    {"HighVoltage/DetectorBias/Voltage", KIND_DOUBLE, &VOLT, FAST, drift, 120, 0.01, 0.002},
    {"HighVoltage/DetectorBias/Current", KIND_DOUBLE, &MICROAMPERE, SLOW, drift, 0.8, 0.008, 0.0008},
    {"HighVoltage/Veto1/Voltage", KIND_DOUBLE, &VOLT, FAST, drift, 1450, 0.4, 0.1},
    {"HighVoltage/Veto1/Current", KIND_DOUBLE, &MICROAMPERE, SLOW, drift, 310, 3.1, 0.31},
    {"HighVoltage/Veto2/Voltage", KIND_DOUBLE, &VOLT, FAST, drift, 1475, 0.4, 0.1},
    {"HighVoltage/Veto2/Current", KIND_DOUBLE, &MICROAMPERE, SLOW, drift, 325, 3.25, 0.325},
    {"HighVoltage/Veto3/Voltage", KIND_DOUBLE, &VOLT, FAST, drift, 1430, 0.4, 0.1},
    {"HighVoltage/Veto3/Current", KIND_DOUBLE, &MICROAMPERE, SLOW, drift, 298, 2.98, 0.298},
    {"HighVoltage/Veto4/Voltage", KIND_DOUBLE, &VOLT, FAST, drift, 1460, 0.4, 0.1},
    {"HighVoltage/Veto4/Current", KIND_DOUBLE, &MICROAMPERE, SLOW, drift, 316, 3.16, 0.316},
    {"HighVoltage/DividerTemperature", KIND_DOUBLE, &KELVIN, SLOW, drift, 298.15, 0.1, 0.01},
};

const size_t EXPERIMENT_SIZE = COUNT(EXPERIMENT);
