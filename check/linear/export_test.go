package linear

// The two ways to judge a part, so that tests can hold each to the other.
var JudgeByPorcupine, JudgeBySweep = judgeByPorcupine, judgeBySweep
