// The inference, on times that are given.
#include <gtest/gtest.h>

#include "report/timeline/inference.hpp"
#include "report/timeline/layout.hpp"

namespace lesson::timeline {
namespace {

class Inference : public testing::Test {
 protected:
  // `size` is a copy's bytes or a kernel's waves.
  Operation& add(Kind kind, int lane, double ready_ms, double end_ms, double size) {
    Operation& op = recording.operations.emplace_back();
    op.kind = kind;
    op.lane = lane;
    op.queued_ms = op.ready_ms = ready_ms;
    op.end_ms = end_ms;
    (kind == kernel ? op.waves : op.bytes) = size;
    return op;
  }

  std::vector<double> starts(bool on_gpu = true) {
    infer(recording, on_gpu);
    std::vector<double> times;
    times.reserve(recording.operations.size());
    for (const Operation& op : recording.operations) times.push_back(op.start_ms);
    return times;
  }

  const std::vector<Wait>& waits(int index) const { return recording.operations[index].waits; }

  Recording recording{"", std::vector<std::string>(8), {}, ""};
};

using Times = std::vector<double>;

TEST_F(Inference, UploadsTakeTurnsInTheOrderOfTheirEnds) {
  for (const int lane : {0, 2, 1, 3}) add(upload, lane, 0, lane + 1, 1e6);
  EXPECT_EQ(starts(), (Times{0, 2, 1, 3}));
  EXPECT_TRUE(waits(0).empty());
  EXPECT_EQ(waits(1).at(0).reason, "the upload engine");
  EXPECT_DOUBLE_EQ(average_at_once(recording), 1);
}

TEST_F(Inference, TheTwoDirectionsAreIndependent) {
  add(upload, 0, 0, 1, 1e6);
  add(download, 1, 0, 1, 1e6);
  EXPECT_EQ(starts(), (Times{0, 0}));
  EXPECT_DOUBLE_EQ(average_at_once(recording), 2);
}

TEST_F(Inference, CopiesThatEndTogetherSharedTheLink) {
  int lane = 0;
  for (const double end_ms : {2.0, 2.01, 4.0, 4.01}) add(upload, lane++, 0, end_ms, 1e6);
  EXPECT_EQ(starts(), (Times{0, 0, 2.01, 2.01}));
}

TEST_F(Inference, TheCpuBackendsEngineIsNeverShared) {
  add(upload, 0, 0, 2, 1e6);
  add(upload, 1, 0, 2.01, 1e6);
  EXPECT_EQ(starts(false), (Times{0, 2}));
}

TEST_F(Inference, ASmallCopyBehindALargeOneWaited) {
  add(download, 0, 0, 5, 1e8);
  add(download, 1, 0, 5.005, 64);
  EXPECT_EQ(starts(), (Times{0, 5}));
}

TEST_F(Inference, SmallKernelsRunSideBySide) {
  for (int lane = 0; lane < 4; ++lane) add(kernel, lane, 0, 3 + lane, 0.01);
  EXPECT_EQ(starts(), (Times{0, 0, 0, 0}));
}

TEST_F(Inference, KernelsThatFillTheDeviceTakeTurns) {
  for (int lane = 0; lane < 3; ++lane) add(kernel, lane, 0, lane + 1, 30);
  EXPECT_EQ(starts(), (Times{0, 1, 2}));
  EXPECT_EQ(waits(2).at(0).reason, "room on the device");
}

TEST_F(Inference, HalfSizeKernelsRunInPairs) {
  for (int lane = 0; lane < 4; ++lane) add(kernel, lane, 0, lane + 1, 0.5);
  EXPECT_EQ(starts(), (Times{0, 0, 1, 2}));
}

TEST_F(Inference, LargeKernelsThatEndTogetherSharedTheDevice) {
  add(kernel, 0, 0, 4, 30);
  add(kernel, 1, 0, 4.01, 30);
  EXPECT_EQ(starts(), (Times{0, 0}));
}

TEST_F(Inference, AKernelDoesNotWaitForOneThatCameLater) {
  add(kernel, 0, 0, 9, 0.1);
  add(kernel, 1, 2, 4, 30);
  EXPECT_EQ(starts(), (Times{0, 2}));
}

TEST_F(Inference, ASmallKernelGetsInWithTheLastWaveUnlessItIsUrgent) {
  add(kernel, 0, 0, 10, 10);
  add(kernel, 1, 1, 9.5, 0.01);
  add(kernel, 2, 1, 9.5, 0.01).priority = -1;
  EXPECT_EQ(starts(), (Times{0, 9, 1}));
}

TEST_F(Inference, AStallGoesToTheWaitThatEndedLast) {
  add(upload, 0, 0, 3, 1e6);
  add(download, 1, 0, 2, 1e6);
  Operation& waiter = add(kernel, 2, 3, 4, 1);
  waiter.queued_ms = 1;
  waiter.waits = {{"late", 0}, {"early", 1}};
  EXPECT_EQ(starts(), (Times{0, 0, 3}));
  EXPECT_EQ(waits(2).at(0).to_ms - waits(2).at(0).from_ms, 2);
  EXPECT_EQ(waits(2).at(1).to_ms - waits(2).at(1).from_ms, 0);
}

TEST_F(Inference, AStallWithNoKnownCauseIsShownButStreamOrderIsNoStall) {
  add(kernel, 0, 0, 2, 0.1);
  add(kernel, 0, 2, 3, 0.1).queued_ms = 0;
  add(kernel, 1, 3, 4, 0.1).queued_ms = 0;
  EXPECT_EQ(starts(), (Times{0, 2, 3}));
  EXPECT_TRUE(waits(1).empty());
  EXPECT_EQ(waits(2).at(0).from_ms, 0);
}

// Lesson 04, chunk by chunk, on an NVIDIA H100: the events' times, and the starts that CUPTI saw.
TEST_F(Inference, AgreesWithAProfilerOnARealRun) {
  const struct {
    Kind kind;
    int lane;
    double ready_ms, end_ms, true_start_ms;
  } run[] = {
      {upload, 0, 0.0121, 1.5094, 0.0320},   {kernel, 0, 1.5112, 2.0974, 1.5155},
      {download, 0, 2.1060, 3.9811, 2.1174}, {upload, 1, 0.0950, 3.5725, 1.5160},
      {kernel, 1, 3.5739, 4.1614, 3.5791},   {download, 1, 4.1701, 6.0643, 4.1823},
      {upload, 2, 0.1408, 8.0863, 5.9853},   {kernel, 2, 8.0878, 8.6758, 8.0988},
      {download, 2, 8.6770, 9.9432, 8.6838}, {upload, 3, 0.1758, 5.9797, 3.5781},
      {kernel, 3, 5.9811, 6.5767, 5.9960},   {download, 3, 6.5878, 8.3557, 6.6025},
  };
  for (const auto& op : run) {
    add(op.kind, op.lane, op.ready_ms, op.end_ms, op.kind == kernel ? 62 : 64 << 20);
  }
  const Times inferred = starts();
  for (size_t at = 0; at < inferred.size(); ++at) {
    EXPECT_NEAR(inferred[at], run[at].true_start_ms, 0.01 * recording.length_ms()) << at;
  }
}

}  // namespace
}  // namespace lesson::timeline
