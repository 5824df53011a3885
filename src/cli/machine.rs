//! What this machine has, and what the process uses of it.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// Tables leave one part in this many of the machine's memory free.
const RESERVED_PART: u64 = 10;

/// How many threads can run at once.
pub fn cores() -> usize {
    let available = std::thread::available_parallelism().map_or(1, usize::from);
    slurm_cores().map_or(available, |granted| available.min(granted as usize))
}

/// A positive number in a variable of the environment.
fn variable(name: &str) -> Option<u64> {
    std::env::var(name).ok()?.parse().ok().filter(|&number| number > 0)
}

/// A cluster without control groups tells a job its share only through variables.
fn slurm_cores() -> Option<u64> {
    variable("SLURM_CPUS_PER_TASK").or_else(|| variable("SLURM_CPUS_ON_NODE"))
}

fn slurm_memory() -> Option<u64> {
    let by_cores = || Some(variable("SLURM_MEM_PER_CPU")?.saturating_mul(slurm_cores().unwrap_or(1)));
    let mebibytes = variable("SLURM_MEM_PER_NODE").or_else(by_cores)?;
    Some(mebibytes.saturating_mul(1 << 20))
}

/// What all the processes on this machine have left, less a reserve.
pub fn spare_memory() -> usize {
    let Some(system) = memory_of_machine().filter(|system| system.total_memory() > 0) else {
        return usize::MAX;
    };
    let spare = system.available_memory().saturating_sub(system.total_memory() / RESERVED_PART);
    spare.try_into().unwrap_or(usize::MAX)
}

fn memory_of_machine() -> Option<System> {
    System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram())).ok()
}

/// Half of the memory that the process can have, and less under `ulimit -v`, which counts unused addresses too.
pub fn default_memory() -> usize {
    (total_memory().unwrap_or(2 << 30) / 2)
        .min(address_space() / 3)
        .try_into()
        .unwrap_or(usize::MAX / 2)
}

/// The least of what the machine, the container, the process's own control group and Slurm allow.
fn total_memory() -> Option<u64> {
    let mut system = memory_of_machine()?;
    let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let only_itself = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, only_itself);
        system.process(pid)?.cgroup_limits()
    });
    let groups = own_group.or_else(|| system.cgroup_limits()).map(|limits| limits.total_memory);
    groups
        .into_iter()
        .chain(slurm_memory())
        .chain([system.total_memory()])
        .filter(|&total| total > 0)
        .min()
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

pub fn is_running(process: u32) -> bool {
    let Some(mut system) = memory_of_machine() else {
        return false;
    };
    let process = [sysinfo::Pid::from_u32(process)];
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&process), true, ProcessRefreshKind::nothing());
    system
        .process(process[0])
        .is_some_and(|found| found.status() != sysinfo::ProcessStatus::Zombie)
}

/// The bytes of memory that the process holds.
pub fn resident_memory() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}
