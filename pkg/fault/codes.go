package fault

// Code names a kind of error or warning. Codes are part of the outside
// contract: add to them, and never rename one.
type Code string

// The machine, the repository and the project.
const (
	Failed                Code = "FAILED"
	Usage                 Code = "USAGE"
	DiskFull              Code = "DISK_FULL"
	NotWritable           Code = "NOT_WRITABLE"
	Busy                  Code = "BUSY"
	GitFailed             Code = "GIT_FAILED"
	RepositoryUnsupported Code = "REPOSITORY_UNSUPPORTED"
	NotAProject           Code = "NOT_A_PROJECT"
	OtherProject          Code = "OTHER_PROJECT"
	NoCommits             Code = "NO_COMMITS"
	ActorRequired         Code = "ACTOR_REQUIRED"
	MigrationRequired     Code = "MIGRATION_REQUIRED"
	CLITooOld             Code = "CLI_TOO_OLD"
	InputTooLarge         Code = "INPUT_TOO_LARGE"
	FileInvalid           Code = "FILE_INVALID"
	PortUnavailable       Code = "PORT_UNAVAILABLE"
	PathUnsafe            Code = "PATH_UNSAFE"
	TargetNotFound        Code = "TARGET_BRANCH_NOT_FOUND"
	TargetNotCheckedOut   Code = "TARGET_NOT_CHECKED_OUT"
)

// Identity.
const (
	ContextRequired    Code = "CONTEXT_REQUIRED"
	ContextInvalid     Code = "CONTEXT_INVALID"
	ContextStale       Code = "CONTEXT_STALE"
	MissionNotFound    Code = "MISSION_NOT_FOUND"
	MissionAmbiguous   Code = "MISSION_AMBIGUOUS"
	WPNotFound         Code = "WP_NOT_FOUND"
	MissionTypeUnknown Code = "MISSION_TYPE_UNKNOWN"
	SubtaskNotFound    Code = "SUBTASK_NOT_FOUND"
)

// The plan.
const (
	NotFinalized         Code = "MISSION_NOT_FINALIZED"
	TaskHasNoFolder      Code = "TASK_HAS_NO_FOLDER"
	NoWorkPackages       Code = "NO_WORK_PACKAGES"
	OwnedFilesOverlap    Code = "OWNED_FILES_OVERLAP"
	OwnedFilesKittySpecs Code = "OWNED_FILES_KITTY_SPECS_PATH"
	OwnedFilesInvalid    Code = "OWNED_FILES_INVALID"
	OwnedFilesMissing    Code = "OWNED_FILES_MISSING"
	PlanningOwnsCode     Code = "PLANNING_WP_OWNS_CODE"
	DependencyCycle      Code = "DEPENDENCY_CYCLE"
	DependencyUnknown    Code = "DEPENDENCY_UNKNOWN"
	DependencyMismatch   Code = "DEPENDENCY_MISMATCH"
	DuplicateWP          Code = "DUPLICATE_WP"
	ExecutionModeUnknown Code = "EXECUTION_MODE_UNKNOWN"
	WPHasWork            Code = "WP_HAS_WORK"
	BulkEditUnconfirmed  Code = "BULK_EDIT_UNCONFIRMED"
	OccurrenceMapInvalid Code = "OCCURRENCE_MAP_INVALID"
	BulkEditViolation    Code = "BULK_EDIT_VIOLATION"
)

// Work and review.
const (
	AlreadyClaimed     Code = "ALREADY_CLAIMED"
	NoReadyWP          Code = "NO_READY_WP"
	DependencyNotReady Code = "DEPENDENCY_NOT_READY"
	LaneBusy           Code = "LANE_BUSY"
	IllegalTransition  Code = "ILLEGAL_TRANSITION"
	OwnershipViolation Code = "OWNERSHIP_VIOLATION"
	WorktreeDirty      Code = "WORKTREE_DIRTY"
	WorkspaceUnusable  Code = "WORKSPACE_UNUSABLE"
	SetupFailed        Code = "SETUP_FAILED"
	CommitMissing      Code = "COMMIT_MISSING"
	SubtasksPending    Code = "SUBTASKS_PENDING"
	NoWork             Code = "NO_WORK"
	NotMerged          Code = "NOT_MERGED"
	SelfApproval       Code = "SELF_APPROVAL"
)

// Landing.
const (
	MissionNotReady       Code = "MISSION_NOT_READY"
	ApprovalStale         Code = "APPROVAL_STALE"
	MergeConflict         Code = "MERGE_CONFLICT"
	MergeInProgress       Code = "MERGE_IN_PROGRESS"
	NoMergeInProgress     Code = "NO_MERGE_IN_PROGRESS"
	MergeTestsFailed      Code = "MERGE_TESTS_FAILED"
	TargetTestsFail       Code = "TARGET_TESTS_FAIL"
	DependentsLanded      Code = "DEPENDENTS_LANDED"
	CommandFailed         Code = "COMMAND_FAILED"
	MergeUnverified       Code = "MERGE_VERIFICATION_FAILED"
	TargetCheckoutDirty   Code = "TARGET_CHECKOUT_DIRTY"
	TargetNotSynchronized Code = "TARGET_BRANCH_NOT_SYNCHRONIZED"
	PushRejected          Code = "PUSH_REJECTED"
	CommitUnapproved      Code = "COMMIT_NOT_APPROVED"
	ResolutionDropsChange Code = "RESOLUTION_DROPS_CHANGE"
	OriginUnknown         Code = "ORIGIN_UNKNOWN"
)

// Pull requests.
const (
	SubmitRequired    Code = "SUBMIT_REQUIRED"
	RequestOpen       Code = "PULL_REQUEST_OPEN"
	RequestClosed     Code = "PULL_REQUEST_CLOSED"
	FollowUp          Code = "FOLLOW_UP_COMMITS"
	ReviewIgnored     Code = "REVIEW_IGNORED"
	ForgeUnknown      Code = "FORGE_UNKNOWN"
	ForgeTokenMissing Code = "FORGE_TOKEN_MISSING"
	ForgeTokenRefused Code = "FORGE_TOKEN_REFUSED"
	ForgeRateLimited  Code = "FORGE_RATE_LIMITED"
	ForgeUnreachable  Code = "FORGE_UNREACHABLE"
	ForgeRefused      Code = "FORGE_REFUSED"
)

// Guidance, decisions, the charter and retrospectives.
const (
	MissionTypeInvalid    Code = "MISSION_TYPE_INVALID"
	PromptMissing         Code = "PROMPT_MISSING"
	StepBlocked           Code = "STEP_BLOCKED"
	ArtifactMissing       Code = "ARTIFACT_MISSING"
	DecisionOpen          Code = "DECISION_OPEN"
	DecisionNotFound      Code = "DECISION_NOT_FOUND"
	DecisionMissingStep   Code = "DECISION_MISSING_STEP_OR_SLOT"
	DecisionAlreadyClosed Code = "DECISION_ALREADY_CLOSED"
	DecisionConflict      Code = "DECISION_TERMINAL_CONFLICT"
	DecisionDrift         Code = "DECISION_VERIFY_DRIFT"
	InterviewMissing      Code = "INTERVIEW_MISSING"
	DoctrineInvalid       Code = "DOCTRINE_INVALID"
	MissionNotCompleted   Code = "MISSION_NOT_COMPLETED"
	RetrospectiveExists   Code = "RETROSPECTIVE_RECORD_EXISTS"
	RetrospectiveMissing  Code = "RETROSPECTIVE_RECORD_MISSING"
	ProposalNotFound      Code = "PROPOSAL_NOT_FOUND"
)

// Many machines, run and doctor.
const (
	RemoteUnreachable Code = "REMOTE_UNREACHABLE"
	ClaimLost         Code = "CLAIM_LOST"
	MoveOverruled     Code = "MOVE_OVERRULED"
	LaneDiverged      Code = "LANE_DIVERGED"
	RunIncomplete     Code = "RUN_INCOMPLETE"
	TeardownFailed    Code = "TEARDOWN_FAILED"
	AgentFailed       Code = "AGENT_FAILED"
	BudgetSpent       Code = "BUDGET_SPENT"
	BudgetUnseen      Code = "BUDGET_UNSEEN"
	NotifyFailed      Code = "NOTIFY_FAILED"
	Interrupted       Code = "INTERRUPTED"
	DoctorFindings    Code = "DOCTOR_FINDINGS"
	HooksMissing      Code = "HOOKS_MISSING"
	LockLeft          Code = "LOCK_FILE_LEFT"
	BranchMissing     Code = "BRANCH_MISSING"
	WorktreeMissing   Code = "WORKTREE_MISSING"
	WorktreeMoved     Code = "WORKTREE_MOVED"
	LandingUnrecorded Code = "LANDING_UNRECORDED"
)

// Warnings.
const (
	LogLineDamaged       Code = "LOG_LINE_DAMAGED"
	LogLineEdited        Code = "LOG_LINE_EDITED"
	PlanChanged          Code = "PLAN_CHANGED"
	ConfigDiffers        Code = "CONFIG_DIFFERS"
	CrossMissionOverlap  Code = "CROSS_MISSION_OVERLAP"
	PatternMatchesNone   Code = "OWNED_FILES_MATCH_NOTHING"
	OwnedLink            Code = "OWNED_FILES_SYMBOLIC_LINK"
	RequirementUncovered Code = "REQUIREMENT_UNCOVERED"
	RequirementUnknown   Code = "REQUIREMENT_UNKNOWN"
	KeyIgnored           Code = "KEY_IGNORED"
	FlagIgnored          Code = "FLAG_IGNORED"
	FileSaved            Code = "FILE_SAVED_ASIDE"
	FileRemoved          Code = "FILE_REMOVED"
	FileIgnored          Code = "FILE_IGNORED"
	StateDisagrees       Code = "STATE_DISAGREES"
	HooksBypassed        Code = "HOOKS_BYPASSED"
	WorkSaved            Code = "WORK_SAVED"
	LaneChanged          Code = "LANE_CHANGED"
	DependencyChanged    Code = "DEPENDENCY_CHANGED"
	ConflictAhead        Code = "CONFLICT_AHEAD"
	TestsFlaky           Code = "TESTS_FLAKY"
	RuleFailed           Code = "MERGE_RULE_FAILED"
	WorkspaceKept        Code = "WORKSPACE_KEPT"
	LandingLost          Code = "LANDING_LOST"
	LandingReverted      Code = "LANDING_REVERTED"
	LandingUnclear       Code = "LANDING_UNCLEAR"
	ResolutionOneSided   Code = "RESOLUTION_ONE_SIDED"
	ClaimedElsewhere     Code = "CLAIMED_IN_ANOTHER_CLONE"
	LandedUnapproved     Code = "LANDED_WITHOUT_APPROVAL"
	LandedUnreviewed     Code = "LANDED_WITHOUT_HAND_IN"
	ApprovalAdopted      Code = "APPROVAL_ADOPTED"
	HistoryReplayed      Code = "HISTORY_REPLAYED"
	MoveForced           Code = "MOVE_FORCED"
	FileKept             Code = "FILE_KEPT"
	MissionUnreadable    Code = "MISSION_UNREADABLE"
)
