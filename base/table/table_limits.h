/* The largest table that is read. */
#pragma once

#define TABLE_MOST_BYTES (256 << 20)
#define TABLE_MOST_ROWS 2000000
#define TABLE_MOST_COLUMNS 20000
#define TABLE_MOST_CELLS 50000000
#define TABLE_MOST_CELL_BYTES 65536
