//! What this machine has, and what the process uses of it.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Half of the memory of the machine or its container, and less under `ulimit -v`, which counts unused addresses too.
pub fn default_memory() -> usize {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    let within_container = |system: System| {
        system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory).min(system.total_memory())
    };
    let total = system.ok().map(within_container).filter(|&total| total > 0).unwrap_or(2 << 30);
    (total / 2).min(address_space() / 3).try_into().unwrap_or(usize::MAX / 2)
}

#[cfg(target_os = "linux")]
fn address_space() -> u64 {
    [rlimit::Resource::AS, rlimit::Resource::DATA]
        .iter()
        .filter_map(|limit| limit.get_soft().ok())
        .fold(u64::MAX, u64::min)
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> u64 {
    u64::MAX
}

pub fn resident_memory() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}
