/* Carries requests from Kore's loop to the lanes, and responses back. */
#pragma once

void exchange_start(void);
void exchange_stop(void);
