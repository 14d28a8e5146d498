// The structs of reprise/client.h that hold pointers. Programs see them as the types of Types.cs.

using System;
using System.Runtime.InteropServices;

namespace Reprise
{
    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeOptions
    {
        public int Size;
        public int Transport;
        public IntPtr Address, Match, Token;
        public IntPtr Name0, Name1, Name2, Name3;
        public IntPtr Claim0, Claim1, Claim2, Claim3;
        public int Flags;
        public float ConnectTimeout, ReconnectTimeout;
        public float AddedRoundTrip, AddedJitter, AddedLoss;
        public float InputDelay, MaxAhead;
        public IntPtr ServerKey;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeInfo
    {
        public int Size;
        public Status Status;
        public IntPtr Problem, Farewell, Match, Game, TouchLayout;
        public uint Joins, Snapshots;
        public int Tick, TickRate, SnapshotInterval;
        public int StepMode, AwaitingAnswer, Paused, HasResult, Finished;
        public int SeatCount, PlayerCount, ActionCount, FieldCount;
        public int EventCount, ChatCount, StandingCount;
        public int Rollback;
        public IntPtr PredictionProblem;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeSeat
    {
        public int Size;
        public int Seat;
        public IntPtr Claim;
        public uint Controller, Pawn;
        public float Yaw, Pitch;
        public float X, Y, Width, Height;
        public int CommandsWaiting;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeAction
    {
        public int Size;
        public int Analog;
        public IntPtr Name, Controls;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeScene
    {
        public int Size;
        public int Count;
        public void* Ids, Classes, Positions, Rotations, Angles, Shapes, Channels, Colours, Flags, Identities;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeMesh
    {
        public int Size;
        public int TriangleCount;
        public uint Revision;
        public void* Corners, Surfaces;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativePlayer
    {
        public int Size;
        public uint Controller;
        public IntPtr Name;
        public int Seat, Index;
        public uint Pawn;
        public int Score, Won, Forfeited, Away;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeField
    {
        public int Size;
        public FieldKind Kind;
        public IntPtr Component, Path, Scope, Audience;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeEvent
    {
        public int Size;
        public int Tick;
        public IntPtr Name;
        public int Index;
        public EventStage Stage;
        public uint Prediction;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeChat
    {
        public int Size;
        public int Tick;
        public IntPtr Name, Text, Refusal;
        public int Seat, ToTeam;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeStanding
    {
        public int Size;
        public int Seat;
        public IntPtr Name;
        public int Index, Score, Won, Forfeited;
    }
}
