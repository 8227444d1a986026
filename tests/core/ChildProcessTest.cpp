#include "core/ChildProcess.h"
#include "tests/Helpers.h"

#include <unistd.h>

using namespace forall;
using Reply = ChildProcess::Reply;

static std::string obey(StringRef request) {
  static int numServed = 0;
  ChildProcess::enterStage(Stage::Verify);
  if (request == "abort") {
    llvm::errs() << "last words";
    std::abort();
  }
  if (request == "exit")
    _exit(7);
  for (volatile bool spins = request == "spin"; spins;)
    ;
  if (request == "sleep")
    pause();
  return request.str() + std::to_string(++numServed);
}

static Reply ask(ChildProcess &child, StringRef request, double limit = 60) {
  child.send(request);
  return child.receive([&](Stage) { return limit; });
}

TEST(ChildProcess, StaysWarmBetweenRequests) {
  ChildProcess child(obey);
  std::string large(1 << 22, 'x');
  EXPECT_EQ(ask(child, "a").text, "a1");
  EXPECT_EQ(ask(child, large).text, large + "2");
}

TEST(ChildProcess, ReportsADeathAndStartsAfresh) {
  ChildProcess child(obey);
  ask(child, "a");
  Reply reply = ask(child, "abort");
  EXPECT_EQ(reply.status, Reply::Died);
  EXPECT_EQ(reply.text, "signal SIGABRT");
  EXPECT_EQ(reply.stage, Stage::Verify);
  EXPECT_EQ(reply.printed, "last words");
  EXPECT_EQ(ask(child, "exit").text, "exit code 7");
  EXPECT_EQ(ask(child, "b").text, "b1");
}

TEST(ChildProcess, EndsAChildThatSpinsOrSleeps) {
  ChildProcess child(obey);
  EXPECT_EQ(ask(child, "spin", 0.02).status, Reply::TimedOut);
  EXPECT_EQ(ask(child, "sleep", 0.02).status, Reply::TimedOut);
  EXPECT_EQ(ask(child, "b").text, "b1");
}
