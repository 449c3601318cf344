#pragma once

/* What every DAQ program publishes as State. The numbers are public. */
typedef enum { STATE_WAITING, STATE_STARTED, STATE_READY, STATE_CLOSING, STATE_CLOSED, STATE_ERROR } State;
