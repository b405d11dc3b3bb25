#include "job.h"

#include <lzo/lzoconf.h>

ENTRY(adler) { return put_number(job, lzo_adler32(1, job->input, job->input_bytes)); }
