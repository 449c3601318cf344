/* The things about a host that decide how many packets it can take. Each check only reads. */
#pragma once

#include "finding.h"
#include "host.h"

Finding check_mtu(const Host *host);
Finding check_queues(const Host *host);
Finding check_ring_size(const Host *host);
Finding check_zero_copy(const Host *host);
Finding check_busy_polling(const Host *host);

Finding check_huge_pages(const Host *host);
Finding check_iommu(const Host *host);
Finding check_locked_memory(const Host *host);

Finding check_isolation(const Host *host);
Finding check_irqbalance(const Host *host);
Finding check_governor(const Host *host);
Finding check_c_states(const Host *host);
